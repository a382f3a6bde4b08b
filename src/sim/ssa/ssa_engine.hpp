#pragma once

#include "propsynth/sim/engine.hpp"
#include "sim/compile/compiled_experiment.hpp"

namespace propsynth::sim {

/// Exact stochastic simulation.
/// Throws AnalysisError, which says what to change, for a model that is not meaningful as a jump process.
std::shared_ptr<const Engine> make_ssa_engine(std::shared_ptr<const CompiledExperiment> experiment,
                                              const Protocol& setup);

}  // namespace propsynth::sim
