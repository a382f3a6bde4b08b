#pragma once

#include <filesystem>
#include <span>

#include "propsynth/model/traces.hpp"

namespace propsynth::io {

/// Reads tables with a column `time`: what `simulate` writes, one file for each run, or BioNetGen's `.gdat`.
/// Throws InputError, which names the file, the place and the cause.
model::Traces read_traces(std::span<const std::filesystem::path> files);

}  // namespace propsynth::io
