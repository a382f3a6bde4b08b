#pragma once

#include <functional>
#include <vector>

#include "propsynth/expr/graph.hpp"

namespace propsynth::sim {

/// A product of whole powers, in which a factor of both numerator and denominator cancels.
struct Term {
  using Expr = expr::Expr;
  /// Tells what is not to be taken apart.
  using IsAtom = std::function<bool(const Expr&)>;

  struct Factor {
    Expr base;
    int power;
  };

  double number = 1;
  std::vector<Factor> factors;
  /// The term is 0 unless this holds. Unlike a factor of 0, it also masks a branch that is NaN.
  Expr condition = 1;

  [[nodiscard]] Term times(const Expr& expression, const IsAtom& is_atom) const;
  [[nodiscard]] Term without(const Factor& factor) const;
  /// The terms that it adds up to, if `factor` is a sum or a choice and has the power 1.
  [[nodiscard]] std::vector<Term> multiplied_out(const Factor& factor, const IsAtom& is_atom) const;
  [[nodiscard]] Expr value() const;
};

inline bool is_sum(const expr::Expr& expression) {
  return expression.op() == expr::Op::add || expression.op() == expr::Op::subtract;
}

/// The summands of a sum, each with its sign.
std::vector<expr::Expr> summands_of(const expr::Expr& sum, const Term::IsAtom& is_atom);

}  // namespace propsynth::sim
