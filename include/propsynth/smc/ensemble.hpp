#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "propsynth/smc/evaluate.hpp"

namespace propsynth::smc {

struct TestResults {
  std::vector<Evidence> evidence;  ///< By claim.
  SampleCounts counts;             ///< Of whole batches, so the samples from `first + counts.samples` are unseen.
};

/// Tests all claims on one ensemble, from sample `first` until every test is done. Memory does not grow with the number
/// of samples. `arms` is as in `Query`.
TestResults test_claims(const sim::Engine& engine, sim::Purpose purpose, std::uint64_t first,
                        std::span<const Claim> claims, const Witness& witness = {},
                        sim::Accuracy accuracy = sim::Accuracy::usual, const sim::Arms& arms = {});

}  // namespace propsynth::smc
