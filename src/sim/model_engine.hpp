#pragma once

#include "propsynth/sim/engine.hpp"
#include "sim/compile/compiled_experiment.hpp"
#include "sim/ode/tuning/planner.hpp"

namespace propsynth::sim {

/// What the engines that simulate a model have in common. Both explore horizons on the differential equations.
class ModelEngine : public Engine {
 public:
  [[nodiscard]] Path explore(const Exploration& exploration) const override;
  [[nodiscard]] std::vector<double> draws(const Samples& samples, std::span<const std::string> ids) const override;
  [[nodiscard]] std::shared_ptr<const Engine> with_row(std::span<const double> row) const override;
  [[nodiscard]] std::shared_ptr<const Engine> with_varied_constants(double spread) const override;
  [[nodiscard]] std::shared_ptr<const Engine> under(const Values& values) const override;

 protected:
  ModelEngine(std::shared_ptr<const CompiledExperiment> experiment, const Protocol& setup);

  std::shared_ptr<const CompiledExperiment> experiment_;
  Protocol setup_;
  const CompiledModel& compiled_;
  Population population_;
  Planner planner_;

 private:
  /// It counts molecules as this one does, and shares its compiled model if that serves the setup.
  [[nodiscard]] std::shared_ptr<const Engine> engine_for(Protocol setup, bool is_compiled) const;
};

/// The engine that the setup asks for. Throws InputError for a setup that does not fit the model, and AnalysisError for
/// a model that the engine cannot simulate.
std::shared_ptr<const Engine> make_engine(std::shared_ptr<const CompiledExperiment> experiment, const Protocol& setup);

}  // namespace propsynth::sim
