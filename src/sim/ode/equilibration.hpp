#pragma once

#include <tbb/enumerable_thread_specific.h>

#include "sim/compile/compiled_experiment.hpp"
#include "sim/ode/tuning/planner.hpp"

namespace propsynth::sim {

/// Runs each sample to its own steady state before the experiment starts.
class Equilibration final : public PreEquilibration {
 public:
  /// Throws AnalysisError if the model has no steady state.
  Equilibration(const CompiledExperiment& experiment, const Protocol& setup);

  [[nodiscard]] const std::vector<std::size_t>& quantities() const override { return carried_; }
  [[nodiscard]] model::Trajectories run(const Samples& samples) const override;

 private:
  /// Each is a hundred times as long as the one before, for samples that are slower than the pilots.
  static constexpr std::size_t attempts = 3;

  double time_to_settle();
  [[nodiscard]] std::string unrest(const model::Trajectories& run, std::size_t sample) const;

  std::shared_ptr<const CompiledModel> compiled_;
  Population population_;
  Planner planner_;
  std::vector<std::size_t> carried_;
  std::vector<std::string> columns_;  ///< The carried quantities, and then the others that must come to rest.
  std::vector<double> tolerances_;    ///< By column.
  std::vector<CompiledView> views_;   ///< By attempt.
  SolverSettings settings_;
  mutable tbb::enumerable_thread_specific<std::array<std::unique_ptr<Simulator>, attempts>> simulators_;
};

}  // namespace propsynth::sim
