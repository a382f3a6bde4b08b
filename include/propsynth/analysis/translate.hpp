// Restates properties in the terms of another revision of their model.
#pragma once

#include <map>
#include <string>

#include "propsynth/model/model.hpp"
#include "propsynth/properties/document.hpp"

namespace propsynth::analysis {

/// From old id to new.
using Renames = std::map<std::string, std::string>;

/// Also inside `amount()` and `concentration()`.
std::string renamed(const std::string& column, const Renames& renames);

void rename(properties::Setup& setup, const Renames& renames);

/// Throws InputError for a new id that the model lacks, or an old one that the document never mentions.
void rename(properties::Document& document, const Renames& renames, const model::Model& model);

struct TimeChange {
  double factor = 1;    ///< That times were multiplied by.
  std::string warning;  ///< Empty unless the units differ.
};

/// Converts all times to the model's unit, if both units are known.
TimeChange adopt_time_unit(properties::Document& document, const model::Model& model);

}  // namespace propsynth::analysis
