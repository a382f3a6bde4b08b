#pragma once

#include <memory>
#include <span>

#include "compiled_model.hpp"
#include "propsynth/sim/setup.hpp"

namespace propsynth::sim {

/// A model compiled once for several setups, with a switch for whatever any of them clamps or disables.
class Bench {
 public:
  /// Throws InputError for interventions that do not fit the model or each other.
  Bench(const model::Model& model, std::span<const Setup> setups, expr::Backend backend);

  /// One of the setups, with its clamps and disabled reactions restated as values that are set.
  [[nodiscard]] Setup restated(const Setup& setup) const;
  /// The same for the phase in which it runs to its steady state.
  [[nodiscard]] Setup resting(const Setup& setup) const;

  [[nodiscard]] const std::shared_ptr<const CompiledModel>& running_model() const { return running_; }
  /// Null unless a setup equilibrates.
  [[nodiscard]] const std::shared_ptr<const CompiledModel>& resting_model() const { return resting_; }

 private:
  model::Model model_;
  std::shared_ptr<const CompiledModel> running_;
  std::shared_ptr<const CompiledModel> resting_;
};

}  // namespace propsynth::sim
