#include "domains.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <unordered_map>
#include <utility>

#include "propsynth/model/expressions.hpp"

namespace propsynth::sim {
namespace {

using expr::Op;

/// The test that an operation has no real value. It is the number 0 for one that always has.
Expr undefined(const Expr& part) {
  switch (part.op()) {
    case Op::sqrt:
    case Op::log:
    case Op::log10: return less(part.operand(0), 0);
    case Op::pow: return select(equal(apply(Op::floor, part.operand(1)), part.operand(1)), 0, less(part.operand(0), 0));
    case Op::asin:
    case Op::acos:
    case Op::atanh: return less(1, abs(part.operand(0)));
    case Op::acosh: return less(part.operand(0), 1);
    default: return 0;
  }
}

/// The test that a law, given by its parts, uses one of them. A condition on that part's `inputs` is the model's own
/// guard. Any other may change as time passes, so both of its branches count.
Expr uses(const model::Model& model, std::span<const Expr> parts, const Expr& wanted,
          const std::vector<std::size_t>& inputs) {
  std::unordered_map<expr::NodeId, Expr> users{{wanted.id(), 1}};
  const auto use_in = [&](const Expr& part) {
    return part.is_number() || !users.contains(part.id()) ? Expr(0) : users.at(part.id());
  };
  const auto either = [](const Expr& a, const Expr& b) { return select(a, 1, b); };
  const auto is_guard = [&](const Expr& condition) {
    const std::vector<std::size_t> read = model::with_rule_inputs(model, expr::variables_in(condition));
    return std::ranges::find_first_of(read, inputs) != read.end();
  };
  for (const Expr& part : parts) {
    Expr use = 0;
    for (std::size_t i = 0; i < arity(part.op()); ++i) use = either(use_in(part.operand(i)), use);
    if (use.is(0)) continue;
    if (part.op() == Op::select && is_guard(part.operand(0)))
      use = either(use_in(part.operand(0)), select(part.operand(0), use_in(part.operand(1)), use_in(part.operand(2))));
    users.emplace(part.id(), use);
  }
  return use_in(parts.back());
}

}  // namespace

Domain::Domain(const Expr& outside, Slot start_values, std::vector<std::size_t> inputs) : inputs_(std::move(inputs)) {
  std::unordered_map<expr::NodeId, std::size_t> step_of;
  for (const Expr& part : expr::parts_of({&outside, 1})) {
    Step step{part.op()};
    if (part.op() == Op::variable) step.operands[0] = start_values + part.index();
    for (std::size_t i = 0; i < arity(part.op()); ++i) {
      const Expr operand = part.operand(i);
      step.operands.at(i) = operand.is_number() ? steps_.size() : step_of.at(operand.id());
      if (operand.is_number()) steps_.push_back({.op = Op::constant, .number = operand.number()});
    }
    step_of[part.id()] = steps_.size();
    steps_.push_back(step);
  }
}

bool Domain::is_left(const expr::Memory& memory, std::size_t lane) const {
  boost::container::small_vector<double, 32> values;
  for (const auto& [op, operands, number] : steps_) {
    values.push_back(op == Op::constant ? number
                     : op == Op::variable
                         ? memory[operands[0]][lane]
                         : expr::evaluate(op, values[operands[0]], values[operands[1]], values[operands[2]]));
  }
  return values.back() != 0;
}

std::vector<Domain> find_domains(const CompiledModel& compiled) {
  const model::Model& model = compiled.model;
  std::vector<Domain> domains;
  const auto search = [&](const Expr& law, bool applies_at_start) {
    const std::vector<Expr> parts = expr::parts_of({&law, 1});
    for (const Expr& part : parts) {
      const Expr is_undefined = undefined(part);
      if (is_undefined.is_number()) continue;
      std::vector<std::size_t> inputs = model::with_rule_inputs(model, expr::variables_in(part));
      const auto varies = [&](std::size_t q) { return compiled.system.roles.varies[q]; };
      if (!applies_at_start && std::ranges::any_of(inputs, varies)) continue;
      const Expr outside = select(uses(model, parts, part, inputs), is_undefined, 0);
      if (!outside.is_number()) domains.emplace_back(outside, compiled.start_values, std::move(inputs));
    }
  };
  for (const Expr& law : model::equations_of(model)) search(law, true);
  for (const Expr& law : model::event_expressions_of(model)) search(law, false);
  return domains;
}

}  // namespace propsynth::sim
