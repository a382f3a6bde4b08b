#pragma once

#include <cmath>

#include "activity.hpp"
#include "propsynth/analysis/stimuli.hpp"
#include "propsynth/model/roles.hpp"

namespace propsynth::analysis {

/// The values of a quantity at which the model's laws change their character.
struct CharacteristicLevels {
  std::optional<double> half;   ///< Where it matches what it is added to or compared with, as K does in x / (K + x).
  std::optional<double> exact;  ///< What it is tested to equal.
  double ceiling = HUGE_VAL;    ///< What it is subtracted from, as in total - x.
};

/// What the search for stimuli knows of the unperturbed model. Its lists are by quantity.
struct Baseline {
  Baseline(const model::Model& studied, const sim::Engine& engine, const sim::Protocol& protocol,
           const StimulusOptions& options);

  [[nodiscard]] const std::string& id(std::size_t quantity) const { return model.quantities[quantity].id; }

  const model::Model& model;
  const sim::Protocol& population;
  model::Roles roles;
  std::vector<double> starts;
  std::vector<bool> is_free;  ///< It can be set, and the user has not decided its value.
  std::vector<bool> is_read;  ///< By a rate law or a rate rule, directly or through rules.
  Activity activity;
  std::vector<CharacteristicLevels> levels;
};

/// Each quantity's largest magnitude along one run, up to a time or for a few hundred steps.
std::vector<double> peaks_along(const sim::Engine& engine, const Baseline& baseline,
                                std::span<const std::size_t> quantities, double time);

}  // namespace propsynth::analysis
