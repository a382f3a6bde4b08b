#include "fast_reactions.hpp"

#include <fmt/format.h>

#include <cmath>

#include "propsynth/error.hpp"
#include "propsynth/expr/rewrite.hpp"
#include "sim/ode/algebra/linear_algebra.hpp"

namespace propsynth::sim {
namespace {

/// A stoichiometry is followed through at most this many definitions, so that a circular one ends.
constexpr int deepest_definition = 20;
/// A smaller weight in the basis is the rounding error of a zero.
constexpr double least_weight = 1e-9;

double stoichiometry_at_start(const model::Model& model, const model::Roles& roles, const expr::Expr& stoichiometry,
                              const model::Reaction& reaction, int depth = 0) {
  const auto value_of = [&](std::size_t q) {
    const model::Quantity& quantity = model.quantities[q];
    if ((roles.of[q] > model::Role::discrete && !quantity.rule) || depth > deepest_definition) {
      throw AnalysisError(fmt::format("{}: the fast reaction {} has a stoichiometry that changes continuously",
                                      model.file, model.quantities[reaction.quantity].id));
    }
    return stoichiometry_at_start(model, roles, quantity.rule.value_or(quantity.initial.value_or(1)), reaction,
                                  depth + 1);
  };
  return expr::substitution(value_of)(stoichiometry).number();
}

}  // namespace

std::vector<FastExtent> fast_extents(const model::Model& model, const model::Roles& roles) {
  std::vector<FastExtent> all;
  std::vector<MatrixEntry> stoichiometry;
  for (const model::Reaction& reaction : model.reactions) {
    if (!reaction.fast) continue;
    FastExtent extent{.reaction = reaction.quantity};
    for (const auto& [species, change] : reaction.participants) {
      if (!model.quantities[species].reacts()) continue;
      extent.changes[species] += change;
      stoichiometry.push_back({species, all.size(), stoichiometry_at_start(model, roles, change, reaction)});
    }
    all.push_back(std::move(extent));
  }

  std::vector<FastExtent> independent;
  for (const auto& [column, weights] : column_basis(stoichiometry)) {
    FastExtent& extent = independent.emplace_back(all[column]);
    for (std::size_t other = 0; other < weights.size(); ++other) {
      if (std::abs(weights[other]) > least_weight) extent.fluxes[all[other].reaction] = weights[other];
    }
  }
  return independent;
}

}  // namespace propsynth::sim
