#pragma once

#include <string>

#include "propsynth/model/model.hpp"

namespace propsynth::model {

/// As infix text with the model's ids. A long expression is cut short, and then ends in "…".
std::string print(const Model& model, const Expr& expression);

}  // namespace propsynth::model
