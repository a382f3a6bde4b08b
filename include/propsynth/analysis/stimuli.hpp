// Conditions that exercise what a model leaves alone as it stands. docs/stimuli.md describes how they are chosen.
#pragma once

#include <stop_token>

#include "propsynth/analysis/check.hpp"
#include "propsynth/synth/multistability.hpp"

namespace propsynth::analysis {

struct StimulusOptions {
  bool may_add = true;  ///< Otherwise the exercise is only counted.
  std::function<bool(const std::string& id)> may_set = [](const std::string&) { return true; };
  std::stop_token stop;
};

/// Counts the reactions that a synthesis exercises, and adds conditions, with their properties, for the others and for
/// other stable states. A setup that has conditions, or is stochastic, gets none. `options` made the synthesis.
void add_stimuli(synth::Synthesis& synthesis, const model::Model& model, const sim::Arms& arms,
                 const properties::Setup& setup, const synth::Options& options, const StimulusOptions& stimuli = {});

/// Why a chosen condition does not fit a revision of its model, or nothing if it does.
std::string misfit_of(const sim::Condition& condition, const model::Model& model);

/// Moves the start of each chosen state onto the conserved totals that the model has in this population, so that a
/// revision is not given the old totals back. Returns whether any has moved.
bool keep_totals(std::span<sim::Condition> conditions, const model::Model& model, const sim::Protocol& population);

/// A model, and the nominal arm of its population.
struct NominalModel {
  const model::Model& model;
  const sim::Protocol& population;
  const sim::Arm& arm;
};

/// A violated result if a revision has another stable state, and the old model does not reach one from the same start.
/// `to_old` restates a start in the terms of the old model. The lists of columns correspond.
std::optional<Result> gained_state(const NominalModel& before, const NominalModel& after,
                                   const std::array<std::vector<std::string>, 2>& columns,
                                   const std::function<sim::Values(const sim::Values&)>& to_old,
                                   const std::stop_token& stop);

/// The kind of that result, and of the one below.
inline constexpr std::string_view condition_kind = "condition";

/// A violated result that stands for all properties under such a condition.
Result misfit_result(const sim::Condition& condition, const std::string& why);

/// Removes the chosen conditions for which `is_dropped` says so, with all that the document says of them. Returns the
/// ids of their properties.
std::vector<std::string> drop_stimuli(properties::Document& document,
                                      const std::function<bool(const sim::Condition&)>& is_dropped);

}  // namespace propsynth::analysis
