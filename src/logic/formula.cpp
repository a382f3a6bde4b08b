#include "propsynth/logic/formula.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "propsynth/model/digits.hpp"

namespace propsynth::logic {
namespace {

template <class Wanted>
std::vector<Term> outermost(const Formula& formula, const Wanted& is_wanted) {
  std::vector<Term> found;
  for_each_term(formula, [&](const Term& term) {
    if (is_wanted(term) && !std::ranges::contains(found, term)) found.push_back(term);
    return !is_wanted(term);
  });
  return found;
}

Formula unary(Formula::Kind kind, Window window, Formula operand) {
  Formula result{.kind = kind, .window = window};
  result.operands.push_back(std::move(operand));
  return result;
}

}  // namespace

Term number(double value) { return {.kind = Term::Kind::number, .number = value}; }

Term quantity(std::string column) { return {.kind = Term::Kind::quantity, .column = std::move(column)}; }

Term measurement(Measure measure, Term argument, Window window) {
  Term result{.kind = Term::Kind::measurement, .measure = measure, .has_own_window = true, .window = window};
  result.operands.push_back(std::move(argument));
  return result;
}

Term combined(Term left, char operation, Term right) {
  Term result{.kind = Term::Kind::chain, .operators = {operation}};
  result.operands.push_back(std::move(left));
  result.operands.push_back(std::move(right));
  return result;
}

bool is_constant(const Term& term) {
  return term.is_read() ? term.kind == Term::Kind::measurement : std::ranges::all_of(term.operands, is_constant);
}

Formula band(double low, std::string column, double high) {
  return {.kind = Formula::Kind::comparison,
          .terms = {number(low), quantity(std::move(column)), number(high)},
          .relations = {Relation::less_equal, Relation::less_equal}};
}

Formula negation(Formula operand) { return unary(Formula::Kind::negation, {}, std::move(operand)); }

Formula conjunction(std::vector<Formula> operands) {
  if (operands.empty()) return {};
  if (operands.size() == 1) return std::move(operands.front());
  return {.kind = Formula::Kind::conjunction, .operands = std::move(operands)};
}

Formula eventually(Window window, Formula operand) {
  return unary(Formula::Kind::eventually, window, std::move(operand));
}

Formula always(Window window, Formula operand) { return unary(Formula::Kind::always, window, std::move(operand)); }

Formula until(Formula hold, Window window, Formula goal) {
  Formula result = unary(Formula::Kind::until, window, std::move(hold));
  result.operands.push_back(std::move(goal));
  return result;
}

std::optional<Band> as_band(const Formula& formula) {
  if (formula.kind != Formula::Kind::comparison) return std::nullopt;
  Band band;
  for (std::size_t i = 0; i < formula.relations.size(); ++i) {
    const Relation relation = formula.relations[i];
    const bool ascending = is_ascending(relation);
    const Term& smaller = formula.terms[ascending ? i : i + 1];
    const Term& larger = formula.terms[ascending ? i + 1 : i];
    const bool from_below = smaller.kind == Term::Kind::number;
    const Term& subject = from_below ? larger : smaller;
    if (subject.kind != Term::Kind::quantity || (!from_below && larger.kind != Term::Kind::number)) return std::nullopt;
    if (i > 0 && subject.column != band.column) return std::nullopt;
    band.column = subject.column;
    if (from_below) band.low = std::max(band.low, smaller.number);
    if (!from_below) band.high = std::min(band.high, larger.number);
    band.strict |= is_strict(relation);
  }
  return band;
}

std::vector<std::string> columns(const Formula& formula) {
  std::vector<std::string> names;
  std::unordered_set<std::string_view> seen;
  for_each_term(formula, [&](const Term& term) {
    if (term.kind == Term::Kind::quantity && seen.insert(term.column).second) names.push_back(term.column);
    return true;
  });
  return names;
}

double reach(const Formula& formula) {
  double furthest = 0;
  for (const Formula& operand : formula.operands) furthest = std::max(furthest, reach(operand));
  // Bounds are decimals, and their sum must not fall a hair short of an event.
  return formula.window.to > 0 && furthest > 0 ? model::to_digits(formula.window.to + furthest, 15)
                                               : formula.window.to + furthest;
}

double extent(const Formula& formula) {
  double furthest = reach(formula);
  for_each_term(formula, [&](const Term& term) {
    furthest = std::max(furthest, term.window.to);
    return true;
  });
  return furthest;
}

bool has_term(const Formula& formula, Term::Kind kind) {
  bool found = false;
  for_each_term(formula, [&](const Term& term) { return !(found |= term.kind == kind); });
  return found;
}

std::vector<Term> measurements(const Formula& formula) {
  return outermost(formula, [](const Term& term) { return term.kind == Term::Kind::measurement; });
}

std::vector<Term> measurements_elsewhere(const Formula& formula) {
  return outermost(formula, [](const Term& term) { return term.is_elsewhere(); });
}

}  // namespace propsynth::logic
