#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "propsynth/smc/claim.hpp"

namespace propsynth::smc {

/// What became of the samples of a run.
struct SampleCounts {
  std::uint64_t samples = 0;
  std::uint64_t failed = 0;
  std::uint64_t redrawn = 0;
  std::uint64_t first_failed = 0;  ///< A sample's number, if any failed.
  std::string first_failure;

  void add(const model::Trajectories& batch);
  void merge(const SampleCounts& later);
};

struct TestResults {
  std::vector<Evidence> evidence;  ///< By claim.
  SampleCounts counts;             ///< Of whole batches, so the samples from `first + counts.samples` are unseen.
};

/// How many of the first samples a witness is sure to see.
inline constexpr std::uint64_t first_witnessed = 5;

/// Sees a sample of a claim whose test is still running, on any thread. `failure` is empty unless the sample failed to
/// integrate as far as the formula looks. It may also see samples that come after the verdict. The signal is null if
/// it was too long to keep.
using Witness = std::function<void(std::size_t claim, std::uint64_t sample, bool satisfied, const logic::Signal* signal,
                                   std::string_view failure)>;

/// Tests all claims on one ensemble, from sample `first` until every test is done. One integration serves all of them,
/// and goes as far as any formula looks. Memory does not grow with the number of samples. Recorded samples are read at
/// their own times. Of a jump process's whole curves, `witness` sees only the first samples and the first that fails.
TestResults test_claims(const sim::Engine& engine, sim::Purpose purpose, std::uint64_t first,
                        std::span<const Claim> claims, const Witness& witness = {});

}  // namespace propsynth::smc
