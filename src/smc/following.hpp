#pragma once

#include "propsynth/smc/ensemble.hpp"

namespace propsynth::smc {

/// `test_claims` for an engine with a tracker. Each sample runs only until its verdicts are known.
TestResults follow_claims(const sim::Engine& engine, sim::Purpose purpose, std::uint64_t first,
                          std::span<const Claim> claims, const Witness& witness);

}  // namespace propsynth::smc
