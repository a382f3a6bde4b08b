// Restates properties in the terms of another revision of their model.
#pragma once

#include <map>
#include <string>

#include "propsynth/model/model.hpp"
#include "propsynth/properties/document.hpp"

namespace propsynth::analysis {

using model::Renames;

/// Also inside `amount()` and `concentration()`.
std::string renamed(const std::string& column, const Renames& renames);

void rename(properties::Setup& setup, const Renames& renames);

/// Throws InputError for a new id that the model lacks, or an old one that the document never mentions, unless it is
/// only among those that were `found`.
void rename(properties::Document& document, const Renames& given, const model::Model& model, const Renames& found = {});

/// The columns that its setup and its properties name, and the words that those are made of.
std::set<std::string> mentioned_in(const properties::Document& document);

/// Replaces the document's identities by those, in the model, of the quantities that it mentions.
void record_identities(properties::Document& document, const model::Model& model);

/// By column: what its values are multiplied by; see `model::find_unit_changes`.
using UnitChanges = std::map<std::string, double>;

/// Converts all levels and values. Returns a warning that says so, or nothing if the document mentions none of them.
std::string adopt_units(properties::Document& document, const UnitChanges& changes);

struct TimeChange {
  double factor = 1;    ///< That times were multiplied by.
  std::string warning;  ///< Empty unless the units differ.
};

/// Converts all times to the model's unit, if both units are known.
TimeChange adopt_time_unit(properties::Document& document, const model::Model& model);

}  // namespace propsynth::analysis
