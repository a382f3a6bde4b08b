#pragma once

#include <span>

#include "propsynth/analysis/check.hpp"

namespace propsynth::analysis {

/// Tests claims on the samples from `first` on, and completes the result of each with its evidence and explanation.
/// A claim that the usual error of integration could decide is tested again at the engine's full accuracy.
smc::SampleCounts reach_verdicts(const sim::Engine& engine, const sim::Arms& arms, std::span<const smc::Claim> claims,
                                 std::span<Result* const> results, std::uint64_t first, std::string_view time_unit);

}  // namespace propsynth::analysis
