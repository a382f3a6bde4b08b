// Variants of a model for experiments.
#pragma once

#include <set>
#include <span>
#include <string>

#include "propsynth/model/model.hpp"

namespace propsynth::model {

/// The id of the constant that, when set to 1, freezes a quantity or stops a reaction.
std::string switch_id(const Quantity& quantity);

/// Adds such a switch for each of the quantities, so that one compiled model serves runs with and without them.
/// Throws InputError for one that cannot be frozen or stopped.
Model with_switches(Model model, const std::set<std::size_t>& quantities);

/// The id of the constant that multiplies a reaction's rate, a rate rule or a constant's value.
std::string factor_id(const Quantity& quantity);

/// Adds such a factor, of 1, for each of the quantities, so that one compiled model serves all mutations of them.
Model with_factors(Model model, std::span<const std::size_t> quantities);

/// The model as it is before an experiment starts: time stands at 0, so no timed event or input comes.
Model at_rest(Model model);

}  // namespace propsynth::model
