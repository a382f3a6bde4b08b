// The files of calibration.
#pragma once

#include <filesystem>

#include "propsynth/model/unknown.hpp"

namespace propsynth::io {

struct ParameterTable {
  std::vector<model::Unknown> unknowns;
  std::map<std::string, double> fixed;  ///< The nominal values of those that are not estimated.
  std::vector<std::string> foreign;     ///< The ids that the model lacks, such as those of a noise model.
};

/// Reads a PEtab parameter table. Throws InputError, which names the file, the place and the cause.
ParameterTable read_parameters(const std::filesystem::path& file, const model::Model& model);

/// The text of an SBML file with other nominal values, less their initial assignments, and with all else kept.
/// Throws InputError for any other kind of file, and for a value that the file itself does not state.
std::string sbml_with_values(const std::filesystem::path& file, const std::map<std::string, double>& values);

}  // namespace propsynth::io
