#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "propsynth/features/curve.hpp"

namespace propsynth::features {

/// Times up to this count as time 0. An event that is triggered by `time > 0` fires within it.
inline constexpr double instant = 1e-25;

/// A curve on uneven times.
class TimeCourse {
 public:
  /// Leaves out the values before a jump at time 0, those before the first that is finite, and those from the next that
  /// is not.
  TimeCourse(Curve times, Curve values) {
    std::size_t first = std::max<std::ptrdiff_t>(std::ranges::upper_bound(times, instant) - times.begin(), 1) - 1;
    while (first < values.size() && !std::isfinite(values[first])) ++first;
    values_ = values.subspan(first, finite_length(values.subspan(first)));
    times_ = times.subspan(first, values_.size());
    Interval seen;
    for (const double value : values_) {
      seen.add(value);
      covered_.push_back(seen.width());
    }
  }

  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] Curve times() const { return times_; }
  [[nodiscard]] Curve values() const { return values_; }
  [[nodiscard]] double time(std::size_t k) const { return times_[k]; }
  [[nodiscard]] double end() const { return times_.back(); }
  /// The first observation at or after a time, or else the last.
  [[nodiscard]] std::size_t index(double time) const {
    return std::min<std::size_t>(std::ranges::lower_bound(times_, time) - times_.begin(), size() - 1);
  }
  /// The range of the values up to an observation.
  [[nodiscard]] double covered(std::size_t k) const { return covered_[k]; }
  [[nodiscard]] double range() const { return covered_.back(); }
  /// When the values first span more than `range`, or else the end.
  [[nodiscard]] double time_to_cover(double range) const {
    return time(std::min<std::size_t>(std::ranges::upper_bound(covered_, range) - covered_.begin(), size() - 1));
  }
  /// The hull of the values from one time to another.
  [[nodiscard]] Interval between(double from, double to) const {
    return hull(values_.subspan(index(from), index(to) - index(from) + 1));
  }
  [[nodiscard]] bool stays_within(double width, std::size_t first, std::size_t last) const {
    Interval seen;
    for (std::size_t k = first; k <= last && seen.width() <= width; ++k) seen.add(values_[k]);
    return seen.width() <= width;
  }

 private:
  Curve times_;
  Curve values_;
  std::vector<double> covered_;
};

}  // namespace propsynth::features
