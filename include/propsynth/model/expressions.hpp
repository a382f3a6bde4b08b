// Lists of all the mathematics in a model.
#pragma once

#include <vector>

#include "propsynth/model/model.hpp"

namespace propsynth::model {

/// Initial values, rules, rate laws, stoichiometries and conversion factors.
std::vector<Expr> equations_of(const Model& model);

/// Triggers, delays, priorities and assigned values.
std::vector<Expr> event_expressions_of(const Model& model);

}  // namespace propsynth::model
