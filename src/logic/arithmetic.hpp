#pragma once

#include <cmath>

#include "propsynth/logic/formula.hpp"

namespace propsynth::logic {

inline bool related(Relation relation, double a, double b) {
  switch (relation) {
    case Relation::less: return a < b;
    case Relation::less_equal: return a <= b;
    case Relation::greater: return a > b;
    default: return a >= b;
  }
}

/// `quantity(term)` gives a column's value. `divisor(value)` is shown whatever is divided by or has its root taken,
/// inner ones first.
template <class Quantity, class Divisor>
double compute(const Term& term, const Quantity& quantity, const Divisor& divisor) {
  if (term.kind == Term::Kind::number) return term.number;
  if (term.kind == Term::Kind::quantity) return quantity(term);
  double value = compute(term.operands[0], quantity, divisor);
  for (std::size_t i = 0; i < term.operators.size(); ++i) {
    const double next = compute(term.operands[i + 1], quantity, divisor);
    switch (term.operators[i]) {
      case '+': value += next; break;
      case '-': value -= next; break;
      case '*': value *= next; break;
      case '/':
        divisor(next);
        value /= next;
        break;
      default: divisor(next < 1 ? value : 1); value = std::pow(value, next);
    }
  }
  return term.kind == Term::Kind::negation ? -value : value;
}

template <class Quantity>
double compute(const Term& term, const Quantity& quantity) {
  return compute(term, quantity, [](double) {});
}

}  // namespace propsynth::logic
