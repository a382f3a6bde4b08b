#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "propsynth/hint.hpp"
#include "propsynth/model/model.hpp"
#include "propsynth/properties/document.hpp"

// What a set of properties is about.
namespace propsynth::analysis {

/// Properties with the ids formula-1, formula-2 and so on. Throws InputError for a formula that does not parse.
std::vector<properties::Property> from_formulas(std::span<const std::string> formulas);

/// Drops the properties whose formulas read none of the columns.
void keep_about(std::vector<properties::Property>& properties, std::span<const std::string> columns);

/// Drops the properties of other kinds. One that states no kind is taken to be of the kind "user".
void keep_kinds(std::vector<properties::Property>& properties, std::span<const std::string> kinds);

/// For `CheckOptions::absence`. The model must outlive it. An id that is merely similar may be another species, so it
/// is suggested only where a name `may_be_misspelt`.
std::function<std::string(const std::string&)> absence_from(const model::Model& model, Vocabulary vocabulary = nullptr,
                                                            bool may_be_misspelt = false);

/// Throws InputError for the first property that reads something the model does not have.
void require_quantities(const model::Model& model, std::span<const properties::Property> properties);

}  // namespace propsynth::analysis
