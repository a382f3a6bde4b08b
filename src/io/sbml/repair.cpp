#include "repair.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "propsynth/expr/rewrite.hpp"
#include "propsynth/model/roles.hpp"

namespace propsynth::io {
namespace {

void warn_of_ambiguous_rules(model::Model& model, const model::Roles& roles) {
  for (std::size_t rule = 0; rule < model.algebraic_rules.size(); ++rule) {
    const model::Quantity& chosen = model.quantities[roles.unknown[rule]];
    for (const std::size_t q : expr::variables_in(model.algebraic_rules[rule])) {
      const model::Quantity& other = model.quantities[q];
      if (roles.of[q] != model::Role::constant || other.constant ||
          other.initial.has_value() != chosen.initial.has_value())
        continue;
      model.warnings.push_back(
          fmt::format("algebraic rule {} could determine {} or {}, and the first is taken; mark one as constant",
                      rule + 1, chosen.id, other.id));
      break;
    }
  }
}

void start_unvalued_at_zero(model::Model& model, const model::Roles& roles) {
  std::vector<std::string> ids;
  for (std::size_t q = 0; q < model.quantities.size(); ++q) {
    model::Quantity& quantity = model.quantities[q];
    const bool is_variable = quantity.kind == model::Kind::species ||
                             (quantity.kind == model::Kind::parameter && roles.of[q] != model::Role::constant);
    if (!is_variable || quantity.initial || roles.of[q] > model::Role::differential) continue;
    quantity.initial = 0;
    ids.push_back(quantity.id);
  }
  if (!ids.empty())
    model.warnings.push_back(fmt::format("no initial value is given for {}, so 0 is used", fmt::join(ids, ", ")));
}

/// Some editors mark every reaction as fast, even one whose rate ignores its own species and so can never come to rest.
void drop_impossible_fast_marks(model::Model& model) {
  const auto cannot_rest = [&](const model::Reaction& reaction) {
    if (!reaction.fast || model.quantities[reaction.quantity].rule.value_or(0).is(0)) return false;
    const std::vector<std::size_t> inputs = model::with_rule_inputs(model, {reaction.quantity});
    const auto moves = [&](const model::Participant& participant) {
      return model.quantities[participant.species].reacts();
    };
    const auto slows_it = [&](const model::Participant& participant) {
      return moves(participant) && std::ranges::contains(inputs, participant.species);
    };
    return std::ranges::any_of(reaction.participants, moves) && std::ranges::none_of(reaction.participants, slows_it);
  };
  const auto restless = std::ranges::find_if(model.reactions, cannot_rest);
  if (restless == model.reactions.end()) return;
  model.warnings.push_back(
      fmt::format("reaction {} is marked fast but has no equilibrium, so all reactions run at their stated rates",
                  model.quantities[restless->quantity].id));
  for (model::Reaction& reaction : model.reactions) reaction.fast = false;
}

}  // namespace

void repair(model::Model& model) {
  const model::Roles roles = model::find_roles(model);
  warn_of_ambiguous_rules(model, roles);
  start_unvalued_at_zero(model, roles);
  drop_impossible_fast_marks(model);
}

}  // namespace propsynth::io
