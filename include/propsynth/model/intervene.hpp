// Variants of a model for experiments.
#pragma once

#include <set>
#include <string>

#include "propsynth/model/model.hpp"

namespace propsynth::model {

/// The id of the constant that, when set to 1, freezes a quantity or stops a reaction.
std::string switch_id(const Quantity& quantity);

/// Adds such a switch for each of the quantities, so that one compiled model serves runs with and without them.
/// Throws InputError for one that cannot be frozen or stopped.
Model with_switches(Model model, const std::set<std::size_t>& quantities);

/// The model as it is before an experiment starts: time stands at 0, so no timed event or input comes.
Model at_rest(Model model);

}  // namespace propsynth::model
