#include "terms.hpp"

#include <algorithm>

namespace propsynth::sim {
namespace {

using expr::Expr;
using expr::Op;

/// Shared parts can make a short expression stand for exponentially many factors or summands.
constexpr int most_splits = 200;

void multiply(Term& term, const Expr& factor, int power, const Term::IsAtom& is_atom, int& splits_left) {
  const Op op = factor.op();
  if (factor.is_number()) {
    term.number = power > 0 ? term.number * factor.number() : term.number / factor.number();
  } else if (op == Op::negate && !is_atom(factor)) {
    term.number = -term.number;
    multiply(term, factor.operand(0), power, is_atom, splits_left);
  } else if ((op == Op::multiply || op == Op::divide) && !is_atom(factor) && splits_left-- > 0) {
    multiply(term, factor.operand(0), power, is_atom, splits_left);
    multiply(term, factor.operand(1), op == Op::divide ? -power : power, is_atom, splits_left);
  } else {
    const auto known =
        std::ranges::find_if(term.factors, [&](const Term::Factor& own) { return own.base.same(factor); });
    if (known == term.factors.end()) return term.factors.push_back({factor, power});
    known->power += power;
    if (known->power == 0) term.factors.erase(known);
  }
}

}  // namespace

Term Term::times(const Expr& expression, const IsAtom& is_atom) const {
  Term result = *this;
  int splits_left = most_splits;
  multiply(result, expression, 1, is_atom, splits_left);
  return result;
}

Term Term::without(const Factor& factor) const {
  Term result = *this;
  std::erase_if(result.factors, [&](const Factor& own) { return own.base.same(factor.base); });
  return result;
}

std::vector<Term> Term::multiplied_out(const Factor& factor, const IsAtom& is_atom) const {
  const Term rest = without(factor);
  std::vector<Term> terms;
  if (factor.base.op() == Op::select) {
    const Expr test = factor.base.operand(0);
    terms.emplace_back(rest.times(factor.base.operand(1), is_atom)).condition = select(test, condition, 0);
    terms.emplace_back(rest.times(factor.base.operand(2), is_atom)).condition = select(test, 0, condition);
  } else {
    for (const Expr& summand : summands_of(factor.base, is_atom)) terms.push_back(rest.times(summand, is_atom));
  }
  std::erase_if(terms, [](const Term& term) { return term.number == 0; });
  return terms;
}

Expr Term::value() const {
  Expr result = number;
  for (const auto& [base, power] : factors) {
    if (power > 0) result *= pow(base, power);
  }
  for (const auto& [base, power] : factors) {
    if (power < 0) result = result / pow(base, -power);
  }
  return select(condition, result, 0);
}

std::vector<Expr> summands_of(const Expr& sum, const Term::IsAtom& is_atom) {
  std::vector<Expr> summands;
  std::vector<Expr> pending{sum};
  for (int splits_left = most_splits; !pending.empty();) {
    const Expr next = pending.back();
    pending.pop_back();
    const bool is_negated = next.op() == Op::negate;
    const Expr body = is_negated ? next.operand(0) : next;
    // The brackets in a - (Total - b) were put there to make one quantity of it.
    const bool is_bracketed = is_negated && body.op() == Op::subtract;
    if (is_sum(body) && !is_bracketed && !is_atom(body) && splits_left-- > 0) {
      pending.push_back(is_negated || body.op() == Op::subtract ? -body.operand(1) : body.operand(1));
      pending.push_back(is_negated ? -body.operand(0) : body.operand(0));
    } else {
      summands.push_back(next);
    }
  }
  return summands;
}

}  // namespace propsynth::sim
