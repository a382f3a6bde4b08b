// The meaning of the operators. Every verdict, margin and fit goes through `evaluate`.
#pragma once

// GCC wrongly sees a read past the end when a small vector is moved.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif
#include <boost/container/small_vector.hpp>
#pragma GCC diagnostic pop

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "propsynth/logic/clock.hpp"
#include "propsynth/logic/formula.hpp"

namespace propsynth::logic {

/// One bit for each of up to 64 samples. A single sample uses them all.
using Truth = std::uint64_t;
inline constexpr Truth always_true = ~Truth{0};

/// When something holds during a stretch of time.
class Timeline {
 public:
  /// A truth that lasts until the next change.
  struct Change {
    double time;
    Truth truth;
  };

  explicit Timeline(Stretch stretch, Truth truth = 0) : last_(stretch.last), changes_{{stretch.first, truth}} {}

  /// From a time on, in place of whatever was set from then on. Times outside the stretch are not kept.
  void set(double time, Truth truth) {
    if (time > last_) return;
    while (changes_.size() > 1 && changes_.back().time >= time) changes_.pop_back();
    if (time <= changes_.front().time) {
      changes_.front().truth = truth;
    } else if (changes_.back().truth != truth) {
      changes_.push_back({time, truth});
    }
  }
  void negate() {
    for (Change& change : changes_) change.truth = ~change.truth;
  }

  [[nodiscard]] Stretch stretch() const { return {changes_.front().time, last_}; }
  /// The first is at the start of the stretch.
  [[nodiscard]] std::span<const Change> changes() const { return {changes_.data(), changes_.size()}; }
  [[nodiscard]] Truth at_start() const { return changes_.front().truth; }
  [[nodiscard]] bool is_constantly(Truth truth) const { return changes_.size() == 1 && at_start() == truth; }
  /// The first time at which a single sample's truth is as wanted.
  [[nodiscard]] std::optional<double> first(bool wanted) const;
  [[nodiscard]] Timeline during(Stretch stretch) const;

 private:
  double last_;
  boost::container::small_vector<Change, 6> changes_;
};

/// When both hold, of two on the same stretch.
Timeline both(const Timeline& a, const Timeline& b);

/// Says when a comparison holds. It `is_negated` if its holding speaks against the whole formula.
using Comparisons = std::function<Timeline(const Formula& comparison, Stretch stretch, bool is_negated)>;

/// When a formula holds, or if it `is_negated`, when it does as a part of its negation. The two differ only where a
/// window holds no observation, which always counts against the whole.
Timeline evaluate(const Formula& formula, Stretch stretch, const Clock& clock, const Comparisons& comparisons,
                  bool is_negated = false);

}  // namespace propsynth::logic
