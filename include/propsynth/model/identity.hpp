// How a quantity is recognised in another revision of its model, whatever its id and unit are there.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "propsynth/model/model.hpp"

namespace propsynth::model {

/// From old id to new.
using Renames = std::map<std::string, std::string>;

inline constexpr std::array<std::string_view, 6> kind_names{"time",      "compartment", "species",
                                                            "parameter", "reaction",    "stoichiometry"};

/// Each of its three marks is empty unless it tells the quantity from all others of its kind and compartment.
struct Identity {
  std::string id;
  Kind kind = Kind::parameter;
  std::string compartment;
  std::string name;
  std::string annotation;       ///< A digest.
  std::string structure;        ///< A digest of its place in the equations and of all of them, without ids or values.
  std::string unit;             ///< As `Quantity::si_unit`.
  std::optional<double> value;  ///< As stated, if there is a unit.
};

/// Compartments come first.
std::vector<Identity> identities_of(const Model& model);

/// Finds new ids for those of the quantities that the model lacks. `given` are taken as they are, and not returned.
Renames find_renames(std::span<const Identity> old, const Model& revised, const Renames& given);

/// The same with the whole of the old revision, so that structure counts even where other parts were edited.
Renames find_renames(const Model& old, const Model& revised, const Renames& given);

/// By new id: the factor on the values of each quantity whose declared unit has changed. So has a dose without
/// a unit that is assigned to one. It is empty if the numbers stayed as they were, since then only a declaration was
/// corrected.
std::map<std::string, double> find_unit_changes(std::span<const Identity> old, std::string_view old_values,
                                                const Model& revised, const Renames& renames);

/// Of all its numbers, whatever their ids and units.
std::string digest_of_values(const Model& model);

/// The number that a file gives a quantity, which for a species may be an amount or a concentration.
std::optional<double> stated_value(const Quantity& quantity);

}  // namespace propsynth::model
