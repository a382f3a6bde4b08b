#pragma once

#include <string>

#include "document.hpp"
#include "propsynth/model/model.hpp"

namespace propsynth::io {

/// Throws InputError, citing `label` and a line, where the model's parts do not fit together.
model::Model translate(const Model& sbml, const std::string& label);

}  // namespace propsynth::io
