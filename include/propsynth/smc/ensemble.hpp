#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "propsynth/logic/formula.hpp"
#include "propsynth/logic/signal.hpp"
#include "propsynth/model/trajectories.hpp"
#include "propsynth/sim/engine.hpp"
#include "propsynth/smc/bayes_test.hpp"

namespace propsynth::smc {

/// That a formula, read on a grid, holds with the test's probability or more.
struct Claim {
  logic::Formula formula;
  model::Grid grid;
  Settings test;
};

/// The points of its grid, and more if the formula looks further.
std::size_t observations(const Claim& claim);

/// The index of the view of the claim's grid, which is added, or made long and wide enough for the claim.
std::size_t widen_view(std::vector<model::Grid>& grids, std::vector<sim::View>& views, const Claim& claim);

/// What became of the samples of a run.
struct Census {
  std::uint64_t samples = 0;
  std::uint64_t failed = 0;
  std::uint64_t redrawn = 0;
  std::uint64_t first_failed = 0;  ///< A sample's number, if any failed.
  std::string first_failure;

  void add(const model::Trajectories& batch);
  void merge(const Census& later);
};

struct Findings {
  std::vector<Evidence> evidence;  ///< By claim.
  Census census;                   ///< Of whole batches, so the samples from `first + census.samples` are unseen.
};

/// How many of the first samples a witness is sure to see.
inline constexpr std::uint64_t first_witnessed = 9;

/// Sees a sample of a claim whose test is still running, on any thread. `failure` is empty unless the sample failed to
/// integrate. It may also see samples that come after the verdict. The signal is empty if it was too long to keep.
using Witness = std::function<void(std::size_t claim, std::uint64_t sample, bool satisfied, const logic::Signal& signal,
                                   const std::string& failure)>;

/// Tests all claims on one ensemble, from sample `first` until every test is done. One integration serves all grids,
/// and goes on past a horizon where a formula looks further. Memory does not grow with the number of samples.
/// If the engine has observations of its own, formulas see those too, and `witness` sees only the first samples and the
/// first that fails.
Findings test_claims(const sim::Engine& engine, sim::Purpose purpose, std::uint64_t first,
                     std::span<const Claim> claims, const Witness& witness = {});

}  // namespace propsynth::smc
