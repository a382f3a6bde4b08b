// A horizon covers what a model did when it was chosen, as far as a fair number of steps goes. A revision may do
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

/// When a model that reads the time first does something after a species' horizon that is not on record. It takes more
/// to be noticed than to be recorded, so that a borderline action cannot seem new.
TimeBySpecies notice_late_actions(const sim::Engine& engine, const TimeBySpecies& horizons,
                                  const properties::LateActions& record);

}  // namespace propsynth::features
