#pragma once

#include <span>

#include "propsynth/hint.hpp"
#include "propsynth/model/model.hpp"
#include "propsynth/sim/engine.hpp"
#include "propsynth/sim/setup.hpp"

namespace propsynth::sim {

/// An arm for each condition, or a single one if there are none. All share one compiled model and the same draws.
/// Throws InputError for interventions that do not fit the model or each other, and AnalysisError for equations with no
/// solution or, if the setup asks for one, no steady state.
Arms set_up(const model::Model& model, const Protocol& setup, std::span<const Condition> conditions);

/// A user's conditions are there to be compared, and so form one group. Each that was chosen has time scales of its
/// own.
std::vector<Arms> sharing_horizons(const Arms& arms, std::span<const Condition> conditions);

/// A line for each timed change that cannot do what it says: one that comes after the horizon, is of a constant that is
/// read only at the start, or is rounded to whole molecules. Throws InputError if that leaves no molecule.
std::vector<std::string> idle_changes(const model::Model& model, const Protocol& setup,
                                      std::span<const Condition> conditions, double horizon);

/// A line for each value that is set and that an event will replace.
std::vector<std::string> overwritten_values(const model::Model& model, const Protocol& setup,
                                            std::span<const Condition> conditions, Vocabulary vocabulary = nullptr);

}  // namespace propsynth::sim
