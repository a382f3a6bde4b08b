#pragma once

#include "propsynth/model/model.hpp"

namespace propsynth::io {

/// Where a published model has no solution as written, but every common simulator reads it the same way, reads it that
/// way too, and adds a note that says so.
void repair(model::Model& model);

}  // namespace propsynth::io
