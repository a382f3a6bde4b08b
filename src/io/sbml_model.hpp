#pragma once

#include <string>

#include "propsynth/model/model.hpp"
#include "sbml_document.hpp"

namespace propsynth::io {

/// Throws InputError, citing `label` and a line, where the model's parts do not fit together.
model::Model translate(const Model& sbml, const std::string& label);

}  // namespace propsynth::io
