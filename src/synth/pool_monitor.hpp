#pragma once

#include <list>
#include <vector>

#include "pool.hpp"
#include "propsynth/logic/formula.hpp"

namespace propsynth::synth {

/// Decides formulas over one species on a whole pool at once, 64 samples to a machine word. It remembers recent
/// subformulas, so a formula that differs from the last in one bound costs only the path from that bound to the root.
class PoolMonitor {
 public:
  explicit PoolMonitor(const Pool& pool) : pool_(pool) {}

  /// For each block, the samples that satisfy a formula, which must not look past the horizon.
  std::vector<Word> satisfied(const logic::Formula& formula);

 private:
  /// Where a formula holds: for each block, a word for each of the first `steps` observations.
  struct Truth {
    std::size_t steps;
    std::vector<Word> words;

    [[nodiscard]] std::span<Word> of(std::size_t block) { return {words.data() + block * steps, steps}; }
    [[nodiscard]] std::span<const Word> of(std::size_t block) const { return {words.data() + block * steps, steps}; }
  };
  struct Memory {
    logic::Formula formula;
    Truth truth;
  };

  /// On at least `steps` observations.
  const Truth& recall(const logic::Formula& formula, std::size_t steps);
  Truth compute(const logic::Formula& formula, std::size_t steps);

  const Pool& pool_;
  std::list<Memory> recent_;  ///< Most recently used first.
};

}  // namespace propsynth::synth
