#pragma once

#include <algorithm>
#include <span>
#include <stdexcept>

#include "propsynth/logic/formula.hpp"

namespace propsynth::logic {

/// A term with its columns numbered.
struct BoundTerm {
  Term::Kind kind;
  double number = 0;
  std::size_t column = 0;
  std::string operators;
  std::vector<BoundTerm> operands;
  std::size_t depth = 1;
};

inline BoundTerm bind_term(const Term& term, std::span<const std::string> columns) {
  BoundTerm bound{.kind = term.kind, .number = term.number, .operators = term.operators};
  if (term.kind == Term::Kind::quantity) {
    bound.column = std::ranges::find(columns, term.column) - columns.begin();
    if (bound.column == columns.size()) throw std::invalid_argument("no column called " + term.column);
  }
  for (const Term& operand : term.operands)
    bound.depth = std::max(bound.depth, bound.operands.emplace_back(bind_term(operand, columns)).depth + 1);
  return bound;
}

}  // namespace propsynth::logic
