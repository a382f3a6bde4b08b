#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "propsynth/expr/graph.hpp"

namespace propsynth::expr {

using Operands = std::array<Expr, 3>;

inline Expr apply(Op op, const Operands& operands) { return apply(op, operands[0], operands[1], operands[2]); }

/// Rebuilds expressions of one graph from the leaves up, visiting each node once however often it is called.
class Rewriter {
 public:
  /// Gives the replacement of a variable or operation, whose operands are already replaced. May call the rewriter.
  using Rule = std::function<Expr(const Expr& original, const Operands& operands)>;

  explicit Rewriter(Rule rule) : rule_(std::move(rule)) {}
  Expr operator()(const Expr& expression);

 private:
  Rule rule_;
  std::vector<std::optional<Expr>> results_;
};

/// A rewriter that replaces only variables.
Rewriter substitution(std::function<Expr(std::size_t variable)> replacement);

/// The variables and operations that `roots` are made of, each once, operands first.
std::vector<Expr> parts_of(std::span<const Expr> roots);

/// The variables that expressions read, in increasing order.
std::vector<std::size_t> variables_in(std::span<const Expr> roots);
inline std::vector<std::size_t> variables_in(const Expr& expression) { return variables_in({&expression, 1}); }

/// Tells whether expressions have a part of some kind, in constant time per node overall.
class PartFinder {
 public:
  explicit PartFinder(std::function<bool(const Expr& part)> wanted);
  bool operator()(const Expr& expression) { return !expression.is_number() && marks_(expression).is(1); }

 private:
  Rewriter marks_;
};

/// Tells whether expressions read any of the variables that `counts` accepts.
PartFinder dependence_on(std::function<bool(std::size_t variable)> counts);

}  // namespace propsynth::expr
