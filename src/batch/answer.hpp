#pragma once

#include "propsynth/batch/batch.hpp"
#include "propsynth/properties/json.hpp"

namespace propsynth::batch {

/// Without its text.
properties::Json answer_json(const Answer& answer);

/// Throws nlohmann::json::exception for anything else.
Answer read_answer(const properties::Json& json);

}  // namespace propsynth::batch
