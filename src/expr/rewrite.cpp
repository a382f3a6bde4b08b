#include "propsynth/expr/rewrite.hpp"

#include <algorithm>
#include <unordered_set>

namespace propsynth::expr {

Expr Rewriter::operator()(const Expr& expression) {
  if (expression.is_number()) return expression;
  Graph& graph = *expression.graph();
  if (results_.size() <= expression.id()) results_.resize(graph.size());

  // Sums can be thousands of terms deep, so the walk keeps its own stack.
  std::vector<NodeId> pending;
  if (!results_[expression.id()]) pending.push_back(expression.id());
  while (!pending.empty()) {
    const NodeId id = pending.back();
    const Node node = graph.node(id);
    const std::size_t depth = pending.size();
    Operands operands;
    for (std::size_t i = arity(node.op); i-- > 0;) {
      const Expr operand = graph.at(node.args[i]);
      if (operand.is_number()) {
        operands[i] = operand;
      } else if (const auto& result = results_[operand.id()]) {
        operands[i] = *result;
      } else {
        pending.push_back(operand.id());
      }
    }
    if (pending.size() > depth) continue;
    if (!results_[id]) {
      const Expr result = rule_(Expr(graph, id), operands);
      results_[id] = result;
    }
    pending.pop_back();
  }
  return results_[expression.id()].value();
}

Rewriter substitution(std::function<Expr(std::size_t variable)> replacement) {
  return Rewriter([replacement = std::move(replacement)](const Expr& original, const Operands& operands) {
    return original.op() == Op::variable ? replacement(original.index()) : apply(original.op(), operands);
  });
}

std::vector<Expr> parts_of(std::span<const Expr> roots) {
  std::vector<Expr> parts;
  std::unordered_set<NodeId> seen;
  const auto meet = [&](const Expr& part) {
    if (!part.is_number() && seen.insert(part.id()).second) parts.push_back(part);
  };
  std::ranges::for_each(roots, meet);
  for (std::size_t next = 0; next < parts.size(); ++next) {
    for (std::size_t i = 0; i < arity(parts[next].op()); ++i) meet(parts[next].operand(i));
  }
  std::ranges::sort(parts, {}, &Expr::id);
  return parts;
}

std::vector<std::size_t> variables_in(std::span<const Expr> roots) {
  std::vector<std::size_t> variables;
  for (const Expr& part : parts_of(roots)) {
    if (part.op() == Op::variable) variables.push_back(part.index());
  }
  std::ranges::sort(variables);
  return variables;
}

PartFinder::PartFinder(std::function<bool(const Expr& part)> wanted)
    : marks_([wanted = std::move(wanted)](const Expr& original, const Operands& marks) -> Expr {
        for (std::size_t i = 0; i < arity(original.op()); ++i) {
          if (marks[i].is(1) && !original.operand(i).is_number()) return 1;
        }
        return wanted(original) ? 1 : 0;
      }) {}

PartFinder dependence_on(std::function<bool(std::size_t variable)> counts) {
  return PartFinder(
      [counts = std::move(counts)](const Expr& part) { return part.op() == Op::variable && counts(part.index()); });
}

}  // namespace propsynth::expr
