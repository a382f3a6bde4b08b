#include "fast_reactions.hpp"

#include <fmt/format.h>

#include "linear_algebra.hpp"
#include "propsynth/error.hpp"
#include "propsynth/expr/rewrite.hpp"
#include "propsynth/model/roles.hpp"

namespace propsynth::sim {

std::vector<FastExtent> fast_extents(const model::Model& model) {
  std::vector<FastExtent> all;
  std::vector<MatrixEntry> stoichiometry;
  for (const model::Reaction& reaction : model.reactions) {
    if (!reaction.fast) continue;
    expr::Rewriter fixed_value = expr::substitution([&](std::size_t q) {
      const model::Quantity& quantity = model.quantities[q];
      if (!quantity.initial || !quantity.initial->is_number() || model::find_roles(model).varies[q]) {
        throw AnalysisError(fmt::format("{}: the fast reaction {} has a stoichiometry that is not a plain number",
                                        model.file, model.quantities[reaction.quantity].id));
      }
      return *quantity.initial;
    });
    FastExtent extent{.reaction = reaction.quantity};
    for (const model::Participant& participant : reaction.participants) {
      if (!model.quantities[participant.species].reacts()) continue;
      extent.changes[participant.species] += fixed_value(participant.stoichiometry).number();
    }
    for (const auto& [species, change] : extent.changes) stoichiometry.push_back({species, all.size(), change});
    all.push_back(std::move(extent));
  }

  std::vector<FastExtent> independent;
  for (const std::size_t column : independent_columns(stoichiometry)) {
    FastExtent extent = all[column];
    for (const FastExtent& other : all) {
      double overlap = 0;
      for (const auto& [species, change] : other.changes) {
        if (const auto own = extent.changes.find(species); own != extent.changes.end()) overlap += own->second * change;
      }
      extent.residual += overlap * model.symbol(other.reaction);
    }
    independent.push_back(std::move(extent));
  }
  return independent;
}

}  // namespace propsynth::sim
