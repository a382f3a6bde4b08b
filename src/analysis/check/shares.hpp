// The shares of samples that a property states for its outcomes are claims too.
#pragma once

#include "propsynth/analysis/check.hpp"

namespace propsynth::analysis {

/// Counts the outcomes of each result that holds, from sample `first` on, and fails it if a share has changed by more
/// than chance explains. Throws InputError if a formula does not have as many outcomes as its property has shares.
void check_shares(const sim::Engine& engine, const sim::Arms& arms, std::span<const smc::Claim> claims,
                  std::span<Result* const> results, std::uint64_t first);

}  // namespace propsynth::analysis
