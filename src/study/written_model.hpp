// The model that a calibration saves.
#pragma once

#include "propsynth/io/parameters.hpp"
#include "propsynth/study/listener.hpp"
#include "propsynth/study/settings.hpp"

namespace propsynth::study {

struct ModelFiles {
  std::filesystem::path original;
  std::filesystem::path copy;
};

/// The model as it is certified, but for the values of the unknowns, which are still to be set. Throws InputError for
/// what neither it nor the properties file could hold.
io::EditedSbml model_to_write(const ModelFiles& files, const model::Model& model, const properties::Setup& setup,
                              const io::ParameterTable& table, const Settings& given, const Listener& listener);

}  // namespace propsynth::study
