#pragma once

#include "propsynth/sim/engine.hpp"
#include "sim/compile/compiled_experiment.hpp"

namespace propsynth::sim {

/// Exact stochastic simulation. Horizons are explored on the differential equations, which show no noise.
/// Throws AnalysisError, which says what to change, for a model that is not meaningful as a jump process.
std::unique_ptr<Engine> make_ssa_engine(const CompiledExperiment& experiment, const Protocol& setup);

}  // namespace propsynth::sim
