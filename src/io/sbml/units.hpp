#pragma once

#include <optional>
#include <string>

#include "document.hpp"
#include "propsynth/model/model.hpp"

namespace propsynth::io {

/// Empty unless the model states it, and nothing else in the model says otherwise. SBML's default of seconds is
/// not trusted: most files that rely on it are in minutes or hours.
std::optional<model::TimeUnit> time_unit(const Model& sbml);

/// A short label such as "nmol/l" for a unit id, or nothing if the model does not define it.
std::string unit_label(const Model& sbml, const std::string& id);

std::string species_unit(const Model& sbml, const Species& species, bool is_amount);

/// For `model::Quantity::si_unit`. Empty unless the model declares the unit.
std::string si_unit(const Model& sbml, const std::string& id);
std::string species_si_unit(const Model& sbml, const Species& species, bool is_amount);

/// In one unit of a species' amount, if the model declares that to be a multiple of a mole or of an item.
std::optional<double> molecules_in(const LIBSBML_CPP_NAMESPACE_QUALIFIER Model& sbml,
                                   const LIBSBML_CPP_NAMESPACE_QUALIFIER Species& species);

}  // namespace propsynth::io
