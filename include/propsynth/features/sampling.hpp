#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "propsynth/features/overshoots.hpp"
#include "propsynth/features/summary.hpp"
#include "propsynth/model/trajectories.hpp"
#include "propsynth/sim/engine.hpp"
#include "propsynth/smc/ensemble.hpp"

namespace propsynth::features {

/// Called once for each probe and sample, on any thread.
using Receiver = std::function<void(std::size_t probe, std::size_t sample, Observed observed)>;

/// Observes samples 0 to `count` - 1, on all grids with one integration, unless `go_on` says no.
smc::SampleCounts observe(const sim::Engine& engine, sim::Purpose purpose, std::size_t count,
                          std::span<const Probe> probes, const Receiver& receive,
                          const std::function<bool(const smc::SampleCounts&)>& go_on = {});

/// The most samples that a pool of any of the probes can have.
std::size_t samples_that_fit(std::span<const Probe> probes);

/// Splits the probes into groups, by index, that each fit in memory with pools of this many samples.
/// Throws InputError if a single pool would take gigabytes.
std::vector<std::vector<std::size_t>> chunks(std::span<const Probe> probes, std::size_t samples);

}  // namespace propsynth::features
