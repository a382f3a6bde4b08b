#include "normal_form.hpp"

#include <algorithm>

#include "arithmetic.hpp"

namespace propsynth::logic {
namespace {

double value_of(const BoundTerm& term, std::span<const double> values) {
  if (term.kind == Term::Kind::number) return term.number;
  if (term.kind == Term::Kind::quantity) return values[term.column];
  double value = value_of(term.operands[0], values);
  for (std::size_t i = 0; i < term.operators.size(); ++i) {
    const double next = value_of(term.operands[i + 1], values);
    combine(term.operators[i], {&value, 1}, {&next, 1}, {&value, 1});
  }
  return term.kind == Term::Kind::negation ? -value : value;
}

}  // namespace

bool Normal::holds(std::span<const double> values) const {
  if (kind == Kind::junction)
    return std::ranges::any_of(operands, [&](const Normal& operand) {
             return operand.holds(values) == is_existential;
           }) == is_existential;
  double left = value_of(terms[0], values);
  for (std::size_t i = 1; i < terms.size(); ++i) {
    const double right = value_of(terms[i], values);
    if (!related(source->relations[i - 1], left, right)) return !is_existential;
    left = right;
  }
  return is_existential;
}

Normal normal_form(const Formula& formula, std::span<const std::string> columns, bool negated) {
  using Kind = Formula::Kind;
  const Kind kind = formula.kind;
  if (kind == Kind::negation) return normal_form(formula.operands[0], columns, !negated);
  const bool is_temporal = kind >= Kind::eventually;
  const bool is_universal = kind == Kind::truth || kind == Kind::conjunction || kind == Kind::always;
  Normal normal{.kind = kind == Kind::comparison ? Normal::Kind::comparison
                        : is_temporal            ? Normal::Kind::temporal
                                                 : Normal::Kind::junction,
                .is_existential = is_universal == negated,
                .is_instant = !is_temporal,
                .source = &formula};
  for (const Term& term : formula.terms) normal.terms.push_back(bind_term(term, columns));
  for (const Formula& operand : formula.operands) {
    const bool is_premise = kind == Kind::implication && normal.operands.empty();
    normal.is_instant &= normal.operands.emplace_back(normal_form(operand, columns, negated != is_premise)).is_instant;
  }
  return normal;
}

}  // namespace propsynth::logic
