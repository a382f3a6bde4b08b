#pragma once

#include <map>
#include <vector>

#include "propsynth/model/roles.hpp"

namespace propsynth::sim {

/// A direction in which fast reactions move the species. How far they have moved is an algebraic unknown.
struct FastExtent {
  std::size_t reaction;                       ///< The quantity of the reaction that it is named after.
  std::map<std::size_t, expr::Expr> changes;  ///< By species: its stoichiometry.
  /// The rates of these reactions, so weighted, add up to the net flux in this direction.
  std::map<std::size_t, double> fluxes;
};

/// One extent for each linearly independent fast reaction.
std::vector<FastExtent> fast_extents(const model::Model& model, const model::Roles& roles);

}  // namespace propsynth::sim
