#include "adjustable.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "propsynth/error.hpp"
#include "propsynth/model/select.hpp"

namespace propsynth::sim {

using model::Kind;
using model::Quantity;
using model::Role;

std::size_t adjustable(const model::Model& model, const std::string& column) {
  const std::size_t q = model::observable(model, column).quantity;
  const Quantity& quantity = model.quantities[q];
  if (!quantity.rule) return q;
  std::vector<std::string> inputs;
  for (const std::size_t input : expr::variables_in(*quantity.rule))
    inputs.push_back(input == 0 ? "time" : model.quantities[input].id);
  throw InputError(fmt::format("{}: '{}' cannot be given a value, because {} computes it{}{}", model.file, quantity.id,
                               quantity.kind == Kind::reaction ? "its rate law" : "a rule",
                               inputs.empty() ? "" : " from ", fmt::join(inputs, ", ")));
}

std::set<std::size_t> rate_constants(const model::Model& model, const System& system) {
  std::vector<Expr> rates;
  for (const model::Reaction& reaction : model.reactions) rates.push_back(model.symbol(reaction.quantity));
  for (const Quantity& quantity : model.quantities) rates.push_back(quantity.rate.value_or(0));
  const auto read_by = [&](std::span<const Expr> expressions) {
    return model::with_rule_inputs(model, expr::variables_in(expressions));
  };
  std::set<std::size_t> constants;
  for (const std::size_t q : read_by(rates)) {
    rates.push_back(model.quantities[q].rule.value_or(0));
    if (model.quantities[q].kind == Kind::parameter && system.roles.of[q] <= Role::discrete) constants.insert(q);
  }
  std::vector<Expr> conditions;
  for (const Expr& part : expr::parts_of(rates)) {
    if (part.op() == expr::Op::select) conditions.push_back(part.operand(0));
  }
  for (const std::size_t q : read_by(conditions)) constants.erase(q);
  for (const std::size_t q : system.exponents) constants.erase(q);
  return constants;
}

std::set<std::size_t> adjusted_quantities(const model::Model& model, const Protocol& setup) {
  std::set<std::size_t> adjusted;
  const auto add = [&](const auto& entry) {
    if (!adjusted.insert(adjustable(model, entry.first)).second) {
      throw InputError(
          fmt::format("{}: '{}' is set both as an amount and as a concentration", model.file, entry.first));
    }
  };
  std::ranges::for_each(setup.set, add);
  std::ranges::for_each(setup.follow, add);
  for (const auto& entry : setup.spreads) adjusted.insert(adjustable(model, entry.first));
  return adjusted;
}

}  // namespace propsynth::sim
