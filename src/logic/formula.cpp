#include "propsynth/logic/formula.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "propsynth/model/digits.hpp"

namespace propsynth::logic {
namespace {

struct ColumnList {
  std::vector<std::string> names;
  std::unordered_set<std::string_view> seen;

  void add(const Term& term) {
    if (term.kind == Term::Kind::quantity && seen.insert(term.column).second) names.push_back(term.column);
    for (const Term& operand : term.operands) add(operand);
  }
  void add(const Formula& formula) {
    for (const Term& term : formula.terms) add(term);
    for (const Formula& operand : formula.operands) add(operand);
  }
};

Formula unary(Formula::Kind kind, Window window, Formula operand) {
  Formula result{.kind = kind, .window = window};
  result.operands.push_back(std::move(operand));
  return result;
}

}  // namespace

Term number(double value) { return {.kind = Term::Kind::number, .number = value}; }

Term quantity(std::string column) { return {.kind = Term::Kind::quantity, .column = std::move(column)}; }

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
  ColumnList list;
  list.add(formula);
  return std::move(list.names);
}

double reach(const Formula& formula) {
  double furthest = 0;
  for (const Formula& operand : formula.operands) furthest = std::max(furthest, reach(operand));
  // Bounds are decimals, and their sum must not fall a hair short of an event.
  return formula.window.to > 0 && furthest > 0 ? model::to_digits(formula.window.to + furthest, 15)
                                               : formula.window.to + furthest;
}

}  // namespace propsynth::logic
