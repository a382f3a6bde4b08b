#pragma once

#include <random>

#include "propsynth/logic/formula.hpp"

namespace propsynth::logic {

/// Formulas over the columns A, F and amount(B). Numbers are small and whole, so that comparisons often tie, and
/// windows are multiples of a half.
class RandomFormulas {
 public:
  explicit RandomFormulas(unsigned seed) : random_(seed) {}

  inline static const std::vector<std::string> columns{"A", "F", "amount(B)"};

  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }

  Formula formula(int depth) {
    using Kind = Formula::Kind;
    if (below(25) == 0) return {.kind = below(2) == 0 ? Kind::truth : Kind::falsity};
    if (depth == 0 || below(8) == 0) return comparison();
    Formula result{.kind = static_cast<Kind>(static_cast<int>(Kind::negation) + below(7))};
    if (result.kind >= Kind::eventually) {
      result.window.from = below(2) == 0 ? 0 : halves();
      result.window.to = result.window.from + halves();
    }
    const bool is_junction = result.kind == Kind::conjunction || result.kind == Kind::disjunction;
    const bool is_binary = result.kind == Kind::implication || result.kind == Kind::until;
    for (int n = is_junction ? 2 + below(2) : is_binary ? 2 : 1; n > 0; --n)
      result.operands.push_back(formula(depth - 1));
    return result;
  }

 private:
  double halves() { return below(below(3) == 0 ? 180 : 8) / 2.0; }

  Formula comparison() {
    Formula result{.kind = Formula::Kind::comparison, .terms = {term(2)}};
    for (int n = 1 + below(5) / 2; n > 0; --n) {
      result.relations.push_back(static_cast<Relation>(below(4)));
      result.terms.push_back(term(2));
    }
    return result;
  }

  Term term(int depth) {
    const int choice = below(depth == 0 ? 6 : 10);
    if (choice < 3) return number(below(7) - 2);
    if (choice < 6) return quantity(columns[below(3)]);
    if (choice == 6) {
      Term operand = term(depth - 1);
      return operand.kind == Term::Kind::number ? operand : Term{.kind = Term::Kind::negation, .operands = {operand}};
    }
    Term result{.kind = Term::Kind::chain, .operands = {term(depth - 1)}};
    for (int n = choice == 7 ? 1 : 1 + below(2); n > 0; --n) {
      result.operators += choice == 7 ? '^' : std::string_view(choice == 8 ? "+-" : "*/")[below(2)];
      result.operands.push_back(term(depth - 1));
    }
    return result;
  }

  std::mt19937 random_;
};

}  // namespace propsynth::logic
