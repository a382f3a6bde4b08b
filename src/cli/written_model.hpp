// The model that `calibrate --write-model` saves.
#pragma once

#include "commands.hpp"
#include "console.hpp"
#include "propsynth/io/parameters.hpp"

namespace propsynth::cli {

/// The model as it is certified, but for the values of the unknowns, which are still to be set. Throws InputError for
/// what neither it nor the properties file could hold.
io::EditedSbml model_to_write(const CalibrateCommand& command, const model::Model& model,
                              const properties::Setup& setup, const io::ParameterTable& table, const Console& console);

}  // namespace propsynth::cli
