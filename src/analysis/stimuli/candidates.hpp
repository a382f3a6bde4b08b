// Conditions that, by the model's structure, might exercise some rates.
#pragma once

#include "baseline.hpp"

namespace propsynth::analysis {

/// Each set of inputs at its sizes, lowest first. `rates` are the quantities that are not yet exercised.
std::vector<std::vector<sim::Condition>> input_candidates(const Baseline& baseline, const sim::Engine& engine,
                                                          std::span<const std::size_t> rates);

/// Starts that are away from those of `base`, whose engine is given and runs for `time`.
std::vector<sim::Condition> nudge_candidates(const Baseline& baseline, const sim::Engine& engine,
                                             const sim::Condition& base, double time,
                                             std::span<const std::size_t> rates);

}  // namespace propsynth::analysis
