#pragma once

#include <map>
#include <vector>

#include "propsynth/model/model.hpp"

namespace propsynth::sim {

/// A direction in which fast reactions move the species. How far they have moved is an algebraic unknown.
struct FastExtent {
  std::size_t reaction;                   ///< The quantity of the reaction that it is named after.
  std::map<std::size_t, double> changes;  ///< By species.
  expr::Expr residual;                    ///< In the model's terms: the net fast flux along it.
};

/// One extent for each linearly independent fast reaction. Throws AnalysisError if a stoichiometry can change.
std::vector<FastExtent> fast_extents(const model::Model& model);

}  // namespace propsynth::sim
