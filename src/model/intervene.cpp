#include "propsynth/model/intervene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "propsynth/error.hpp"
#include "propsynth/expr/rewrite.hpp"
#include "propsynth/model/roles.hpp"

namespace propsynth::model {
namespace {

[[noreturn]] void refuse(const Model& model, std::size_t q, std::string_view why) {
  throw InputError(fmt::format("{}: '{}' cannot be {}, because {}", model.file, model.quantities[q].id,
                               model.quantities[q].kind == Kind::reaction ? "disabled" : "clamped", why));
}

bool is_assigned_by_events(const Model& model, std::size_t q) {
  return std::ranges::any_of(model.events, [&](const Event& event) {
    return std::ranges::contains(event.assignments, q, &Assignment::target);
  });
}

/// Gives a concentration whose compartment changes size a rate rule of the same effect, dilution included.
void make_dilution_explicit(Model& model, std::size_t q) {
  Quantity& species = model.quantities[q];
  Expr flux;
  for (const Reaction& reaction : model.reactions) {
    for (const Participant& participant : reaction.participants) {
      if (participant.species != q || !species.reacts()) continue;
      if (reaction.fast) refuse(model, q, "it takes part in a fast reaction in a compartment that changes size");
      flux += participant.stoichiometry * model.symbol(reaction.quantity);
    }
  }
  const Expr size = model.symbol(species.compartment);
  species.rate = (species.conversion * flux - model.symbol(q) * apply(expr::Op::rate_of, size)) / size;
  species.constant = false;
}

void freeze(Model& model, const Roles& roles, std::size_t q, const Expr& frozen) {
  Quantity& quantity = model.quantities[q];
  if (quantity.kind == Kind::species && !quantity.is_amount && roles.varies[quantity.compartment]) {
    for (const std::size_t input : with_rule_inputs(model, {quantity.compartment})) {
      if (is_assigned_by_events(model, input))
        refuse(model, q, "events resize its compartment; set its value and disable its reactions instead");
    }
    if (!quantity.rate) make_dilution_explicit(model, q);
  }
  if (quantity.rate) quantity.rate = select(frozen, 0, *quantity.rate);
  quantity.conversion = select(frozen, 0, quantity.conversion);
  for (Event& event : model.events) {
    for (Assignment& assignment : event.assignments) {
      if (assignment.target == q) assignment.value = select(frozen, model.symbol(q), assignment.value);
    }
  }
}

}  // namespace

std::string switch_id(const Quantity& quantity) { return "switch of " + quantity.id; }

Model with_switches(Model model, const std::set<std::size_t>& quantities) {
  if (quantities.empty()) return model;
  const Roles roles = find_roles(model);
  for (const std::size_t q : quantities) {
    const Expr on = model.symbol(model.add({.id = switch_id(model.quantities[q]), .constant = true, .initial = 0}));
    const auto reaction = std::ranges::find(model.reactions, q, &Reaction::quantity);
    if (reaction == model.reactions.end()) {
      freeze(model, roles, q, on);
      continue;
    }
    if (reaction->fast) refuse(model, q, "it is a fast reaction, which is a constraint and has no rate to stop");
    model.quantities[q].rule = select(on, 0, model.quantities[q].rule.value_or(0));
    if (reaction->propensity) reaction->propensity = select(on, 0, *reaction->propensity);
  }
  return model;
}

std::string factor_id(const Quantity& quantity) { return "factor of " + quantity.id; }

Model with_factors(Model model, std::span<const std::size_t> quantities) {
  std::map<std::size_t, Expr> factors;
  for (const std::size_t q : quantities) {
    const Expr factor = factors[q] =
        model.symbol(model.add({.id = factor_id(model.quantities[q]), .constant = true, .initial = 1}));
    Quantity& quantity = model.quantities[q];
    std::optional<Expr>& scaled = quantity.rule ? quantity.rule : quantity.rate ? quantity.rate : quantity.initial;
    scaled = factor * scaled.value();
    quantity.initial_is_assigned |= &scaled == &quantity.initial;
  }
  for (Reaction& reaction : model.reactions) {
    if (reaction.propensity && factors.contains(reaction.quantity)) *reaction.propensity *= factors[reaction.quantity];
  }
  return model;
}

Model at_rest(Model model) {
  std::erase_if(model.events, [&](const Event& event) {
    return std::ranges::contains(with_rule_inputs(model, expr::variables_in(event.trigger)), 0);
  });
  // A delay changes the way to a steady state, but not the state.
  expr::Rewriter stop([](const Expr& original, const expr::Operands& operands) -> Expr {
    if (original.op() == expr::Op::variable) return original.index() == 0 ? 0 : original;
    return original.op() == expr::Op::delay ? operands[0] : apply(original.op(), operands);
  });
  for (Quantity& quantity : model.quantities) {
    if (quantity.rule) quantity.rule = stop(*quantity.rule);
    if (quantity.rate) quantity.rate = stop(*quantity.rate);
  }
  for (Expr& rule : model.algebraic_rules) rule = stop(rule);
  for (Event& event : model.events) {
    for (Assignment& assignment : event.assignments) assignment.value = stop(assignment.value);
  }
  return model;
}

}  // namespace propsynth::model
