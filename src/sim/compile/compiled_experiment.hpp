#pragma once

#include <memory>
#include <span>

#include "compiled_model.hpp"
#include "propsynth/sim/setup.hpp"
#include "timed_changes.hpp"

namespace propsynth::sim {

/// A model compiled once for several setups, with a switch for whatever any of them clamps, disables or changes at a
/// time.
class CompiledExperiment {
 public:
  /// Throws InputError for interventions that do not fit the model or each other.
  CompiledExperiment(const model::Model& model, std::span<const Protocol> setups, expr::Backend backend);

  /// One of the setups, with its clamps and disabled reactions restated as values that are set, and a spread of 0 for
  /// the model's flags, counters and clocks unless it gives them one.
  [[nodiscard]] Protocol restated(const Protocol& setup) const;
  /// The same for the phase in which it runs to its steady state.
  [[nodiscard]] Protocol resting(const Protocol& setup) const;

  /// Two things are compiled in that a row could change: which states may be negative, and the stoichiometry of fast
  /// reactions.
  [[nodiscard]] bool suits_row(const Protocol& setup) const;
  /// An exponent is compiled in, unless a setup gave it a value.
  [[nodiscard]] bool can_set(const Values& values) const;
  /// With the values of the setup's row.
  [[nodiscard]] model::Model model_of(const Protocol& setup) const;

  [[nodiscard]] const std::shared_ptr<const CompiledModel>& running_model() const { return running_; }
  /// Null unless a setup equilibrates.
  [[nodiscard]] const std::shared_ptr<const CompiledModel>& resting_model() const { return resting_; }

 private:
  [[nodiscard]] Protocol switched_on(const Protocol& setup) const;
  [[nodiscard]] Protocol with_exact_flags(Protocol setup) const;

  model::Model source_;  ///< Without the switches.
  TimedChanges changes_;
  model::Model model_;
  std::set<std::size_t> flags_;  ///< Of the model as it runs, so that both phases vary the same quantities.
  std::shared_ptr<const CompiledModel> running_;
  std::shared_ptr<const CompiledModel> resting_;
};

}  // namespace propsynth::sim
