#pragma once

#include <filesystem>
#include <optional>

#include "propsynth/model/model.hpp"

namespace propsynth::io {

struct ReadOptions {
  /// A simulation experiment to take the horizon and model changes from, in place of an archive's own.
  std::optional<std::filesystem::path> sedml;
};

/// Reads SBML, which may be in a COMBINE archive, or a BioNetGen network. Either may be compressed.
/// Throws InputError for a file that is unreadable or invalid, and AnalysisError for a model without kinetics.
model::Model read_model(const std::filesystem::path& file, const ReadOptions& options = {});

}  // namespace propsynth::io
