// Small values that the model itself gives a meaning to.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/population/population.hpp"

namespace propsynth::sim {

/// By state, the size down to which it has to be right because of what the model does with it: a condition compares it
/// with a tiny number, an event makes it far larger, or a rate takes its logarithm.
std::map<std::size_t, double> threshold_sizes(const System& system, const Population& population);

/// The ids of the states whose relative error a column shows however small they are, as a ratio or logarithm does.
std::vector<std::string> magnified_states(const CompiledModel& compiled, const Population& population,
                                          const std::string& column);

}  // namespace propsynth::sim
