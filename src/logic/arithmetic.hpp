#pragma once

#include <cmath>

#include "propsynth/logic/formula.hpp"
#include "propsynth/model/approximate.hpp"
#include "tie.hpp"

namespace propsynth::logic {

inline bool related(Relation relation, double a, double b) {
  switch (relation) {
    case Relation::less: return a < b;
    case Relation::less_equal: return a <= b;
    case Relation::greater: return a > b;
    default: return a >= b;
  }
}

template <class Watch>
double applied(Function function, double value, const Watch& watch) {
  using enum model::Argument;
  watch(function == Function::abs ? kink : function == Function::exp ? exponent : singular, value);
  switch (function) {
    case Function::abs: return std::abs(value);
    case Function::log: return std::log(value);
    case Function::log10: return std::log10(value);
    case Function::exp: return std::exp(value);
    default: return std::sqrt(value);
  }
}

/// `read(term)` gives the value of each part that `is_read`. `watch(argument, value)` is shown the parts that can make
/// the result sharp, inner ones first.
template <class Read, class Watch>
double compute(const Term& term, const Read& read, const Watch& watch) {
  if (term.kind == Term::Kind::number) return term.number;
  if (term.is_read()) return read(term);
  double value = compute(term.operands[0], read, watch);
  if (term.kind == Term::Kind::function) return applied(term.function, value, watch);
  for (std::size_t i = 0; i < term.operators.size(); ++i) {
    const double next = compute(term.operands[i + 1], read, watch);
    switch (term.operators[i]) {
      case '+': value = snapped(value, -next) + next; break;
      case '-': value = snapped(value, next) - next; break;
      case '*': value *= next; break;
      case '/':
        watch(model::Argument::singular, next);
        value /= next;
        break;
      default: watch(model::Argument::singular, next < 1 ? value : 1); value = std::pow(value, next);
    }
  }
  return term.kind == Term::Kind::negation ? -value : value;
}

template <class Read>
double compute(const Term& term, const Read& read) {
  return compute(term, read, [](model::Argument, double) {});
}

}  // namespace propsynth::logic
