#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "propsynth/model/model.hpp"

namespace propsynth::io {

struct ReadOptions {
  /// A simulation experiment to take the horizon and model changes from, in place of an archive's own.
  std::optional<std::filesystem::path> sedml;
  /// Called before each submodel's file is opened, so that a caller knows of it even if reading fails or never ends.
  std::function<void(const std::filesystem::path&)> before_other_file;
};

/// Reads SBML, which may be in a COMBINE archive, or a BioNetGen network. Either may be compressed.
/// A path such as `HEAD~1:model.xml`, unless there is a file of that name, is looked up by git.
/// Throws InputError for a file that is unreadable or invalid, and AnalysisError for a model without kinetics.
model::Model read_model(const std::filesystem::path& file, const ReadOptions& options = {});

}  // namespace propsynth::io
