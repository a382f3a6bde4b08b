#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "propsynth/logic/timeline.hpp"

namespace propsynth::logic {

/// Decides a formula on a sample whose values arrive one jump at a time, and hold until the next. It keeps only when
/// each comparison changes, and often knows the verdict before the formula's last window ends.
class StreamMonitor {
 public:
  /// Whether the values at each jump are all that a formula needs.
  static bool can_decide(const Formula& formula);

  /// Refers to the formula. `columns` names the values to come.
  StreamMonitor(const Formula& formula, std::span<const std::string> columns);

  void restart();
  /// From time 0. Gives the verdict soon after it is settled, and at the latest at a time past the formula's reach.
  std::optional<bool> see(double time, std::span<const double> values);

 private:
  struct Record {
    const Formula* comparison;
    std::vector<std::size_t> columns;  ///< Of its quantities, in the order in which they are read.
    Timeline timeline;
  };

  void add_records(const Formula& formula, std::span<const std::string> columns);
  /// If every comparison went the formula's way from a time on, or if none did.
  [[nodiscard]] bool holds_if(double time, bool is_lucky) const;

  const Formula* formula_;
  double reach_;
  std::vector<Record> records_;  ///< Sorted by comparison.
  std::size_t seen_ = 0;
  std::size_t next_review_ = 0;
};

}  // namespace propsynth::logic
