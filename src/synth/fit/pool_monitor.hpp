#pragma once

#include <list>
#include <optional>
#include <vector>

#include "pool.hpp"
#include "propsynth/logic/timeline.hpp"

namespace propsynth::synth {

/// Decides formulas over one species on a pool, 64 samples at once. It remembers recent comparisons, since a search
/// changes one bound at a time. One that has to hold throughout a window also has to hold of the overshoots.
class PoolMonitor {
 public:
  explicit PoolMonitor(const Pool& pool) : pool_(pool), times_(pool.grid().times()), clock_(times_) {}
  PoolMonitor(const PoolMonitor&) = delete;
  PoolMonitor& operator=(const PoolMonitor&) = delete;

  /// The formula must not look past the horizon, and is referred to until the next.
  void adopt(const logic::Formula& formula);
  /// The samples of a block that satisfy it.
  Word satisfied(std::size_t block);

 private:
  struct Memory {
    logic::Formula comparison;
    bool is_throughout;
    std::vector<std::optional<logic::Timeline>> blocks;
  };

  void find_comparisons(const logic::Formula& formula, bool is_throughout);
  [[nodiscard]] logic::Timeline compare(const Memory& memory, std::size_t block, double until) const;

  const Pool& pool_;
  std::vector<double> times_;
  logic::Clock clock_;
  const logic::Formula* formula_ = nullptr;
  std::vector<std::pair<const logic::Formula*, Memory*>> comparisons_;
  std::list<Memory> recent_;  ///< Most recently used first.
};

}  // namespace propsynth::synth
