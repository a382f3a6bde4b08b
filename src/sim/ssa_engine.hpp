#pragma once

#include "bench.hpp"
#include "propsynth/sim/engine.hpp"

namespace propsynth::sim {

/// Exact stochastic simulation. Horizons are explored on the differential equations, which show no noise.
/// Throws AnalysisError, which says what to change, for a model that is not meaningful as a jump process.
std::unique_ptr<Engine> make_ssa_engine(const Bench& bench, const Setup& setup);

}  // namespace propsynth::sim
