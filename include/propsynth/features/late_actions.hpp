// A horizon covers what a model did, within the step limit, when the horizon was chosen. A revision of the model may do
// something new after it.
#pragma once

#include <map>
#include <string>

#include "propsynth/properties/document.hpp"
#include "propsynth/sim/engine.hpp"

namespace propsynth::features {

using TimeBySpecies = std::map<std::string, double>;

/// Adds what a model does after each species' horizon: at a set time, again and again, or by a sudden move. Returns the
/// first set time for the species that have one.
TimeBySpecies record_late_actions(const sim::Engine& engine, const TimeBySpecies& horizons,
                                  properties::LateActions& record);

/// For a model that reads the time, finds the first action after each species' horizon that is not on record. Noticing
/// is less sensitive than recording, so that a borderline action cannot seem new.
TimeBySpecies notice_late_actions(const sim::Engine& engine, const TimeBySpecies& horizons,
                                  const properties::LateActions& record);

}  // namespace propsynth::features
