#pragma once

#include <memory>
#include <string>
#include <vector>

#include "propsynth/expr/kernel.hpp"
#include "propsynth/model/model.hpp"
#include "propsynth/sim/engine.hpp"
#include "propsynth/sim/setup.hpp"

namespace propsynth::sim {

class CompiledExperiment;

/// Deterministic simulation of a population. The model is compiled once, with its constants as run-time slots.
class OdeEngine final : public Engine {
 public:
  /// Throws InputError for a setup that does not fit the model, and AnalysisError for equations with no solution.
  OdeEngine(const model::Model& model, const Protocol& setup, expr::Backend backend = expr::Backend::fastest);
  /// On a model that is already compiled.
  OdeEngine(const CompiledExperiment& experiment, const Protocol& setup);
  ~OdeEngine() override;

  void run(const Request& request, const Observer& observer) const override;
  [[nodiscard]] Path explore(const Exploration& exploration) const override;

  [[nodiscard]] EngineTraits traits() const override;
  [[nodiscard]] std::unique_ptr<Trials> trials(const std::vector<View>& views) const override;

  /// The ids whose values differ between samples.
  [[nodiscard]] std::vector<std::string> varied() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace propsynth::sim
