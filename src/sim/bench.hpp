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

  /// One of the setups, with its clamps and disabled reactions restated as values that are set, and a spread of 0 for
  /// the model's flags, counters and clocks unless it gives them one.
  [[nodiscard]] Setup restated(const Setup& setup) const;
  /// The same for the phase in which it runs to its steady state.
  [[nodiscard]] Setup resting(const Setup& setup) const;

  [[nodiscard]] const std::shared_ptr<const CompiledModel>& running_model() const { return running_; }
  /// Null unless a setup equilibrates.
  [[nodiscard]] const std::shared_ptr<const CompiledModel>& resting_model() const { return resting_; }

 private:
  [[nodiscard]] Setup switched_on(const Setup& setup) const;
  [[nodiscard]] Setup with_exact_flags(Setup setup) const;

  model::Model model_;
  std::set<std::size_t> flags_;  ///< Of the model as it runs, so that both phases vary the same quantities.
  std::shared_ptr<const CompiledModel> running_;
  std::shared_ptr<const CompiledModel> resting_;
};

}  // namespace propsynth::sim
