#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "propsynth/logic/measure.hpp"

namespace propsynth::logic {

/// Times after the current observation, both ends included. Those of a measurement count from time 0.
struct Window {
  double from = 0;
  double to = 0;
  /// In seconds, for an end that is written with a unit and is not yet resolved. Otherwise 0.
  double from_unit = 0;
  double to_unit = 0;
  bool operator==(const Window&) const = default;
};

enum class Function : std::uint8_t { abs, log, log10, exp, sqrt };
inline constexpr std::array<std::string_view, 5> function_names{"abs", "log", "log10", "exp", "sqrt"};

/// Arithmetic over numbers, quantities and measurements.
struct Term {
  enum class Kind : std::uint8_t {
    number,
    negation,
    chain,
    function,  ///< Of one operand.
    // The kinds from here on are read off a sample.
    quantity,
    time,         ///< Up to the end of `window`. Only `resolve` tells it from a quantity of that name.
    rate,         ///< Of one operand.
    measurement,  ///< Of its first operand over `window`. `at` and `turns` have a second.
  };
  Kind kind = Kind::number;
  double number = 0;
  double unit = 0;     ///< Of the number, as in `Window`.
  std::string column;  ///< A name that `model::observable` takes.
  /// A chain has one between each two operands, applied from the left: all of `+-`, all of `*/`, or a single `^`.
  std::string operators;
  std::vector<Term> operands;
  Function function = Function::abs;
  Measure measure = Measure::initial;
  bool has_own_window = false;  ///< Otherwise `resolve` gives it the horizon.
  Window window;
  std::string condition;                ///< Under which a measurement is taken, if it names one.
  bool is_under_own_condition = false;  ///< `resolve` has found that to be the formula's own.

  [[nodiscard]] bool is_read() const { return kind >= Kind::quantity; }
  [[nodiscard]] bool is_elsewhere() const { return !condition.empty() && !is_under_own_condition; }
  bool operator==(const Term&) const = default;
};

enum class Relation : std::uint8_t { less, less_equal, greater, greater_equal };

constexpr bool is_ascending(Relation relation) {
  return relation == Relation::less || relation == Relation::less_equal;
}
constexpr bool is_strict(Relation relation) { return relation == Relation::less || relation == Relation::greater; }

/// A formula of bounded linear temporal logic.
struct Formula {
  enum class Kind : std::uint8_t {
    truth,
    falsity,
    comparison,   ///< Of `terms`, with one of `relations` between each two.
    negation,     ///< Of one operand.
    conjunction,  ///< Of two or more.
    disjunction,  ///< Of two or more.
    implication,  ///< Premise, conclusion.
    eventually,   ///< One operand, within `window`.
    always,       ///< One operand, throughout `window`.
    until,        ///< The first operand, until the second within `window`.
  };
  Kind kind = Kind::truth;
  std::vector<Term> terms;
  std::vector<Relation> relations;
  Window window;
  std::vector<Formula> operands;
  /// In a template, the holes that stand for the ends of `window`; see `parse_template`.
  std::optional<std::uint32_t> from_hole;
  std::optional<std::uint32_t> to_hole;

  bool operator==(const Formula&) const = default;
};

Term number(double value);
Term quantity(std::string column);
Term measurement(Measure measure, Term argument, Window window);
/// One of `+-*/^` between two terms.
Term combined(Term left, char operation, Term right);

/// Whether a term has one value for the whole of a sample.
bool is_constant(const Term& term);

/// `low <= column <= high`
Formula band(double low, std::string column, double high);
Formula negation(Formula operand);
/// `true` for no operands, and the operand itself for one.
Formula conjunction(std::vector<Formula> operands);
Formula eventually(Window window, Formula operand);
Formula always(Window window, Formula operand);
Formula until(Formula hold, Window window, Formula goal);

/// The values that a comparison of one quantity with numbers allows. A side that is open is infinite.
struct Band {
  std::string column;
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool strict = false;  ///< An edge itself is ruled out.
};

/// Nothing for any other formula.
std::optional<Band> as_band(const Formula& formula);

/// The quantities that a formula reads: each once, in order of appearance.
std::vector<std::string> columns(const Formula& formula);

/// How far ahead of the current time a formula's operators look.
double reach(const Formula& formula);
/// How far a sample has to go for a formula to be read at its start, measurements included.
double extent(const Formula& formula);

/// Calls `visit` with each term of a formula, and with the operands of those for which it returns true.
template <class Tree, class Visit>
void for_each_term(Tree& tree, const Visit& visit) {
  if constexpr (std::is_same_v<std::remove_const_t<Tree>, Term>) {
    if (!visit(tree)) return;
  } else {
    for (auto& term : tree.terms) for_each_term(term, visit);
  }
  for (auto& operand : tree.operands) for_each_term(operand, visit);
}

bool has_term(const Formula& formula, Term::Kind kind);
/// Those that are inside no other, each once.
std::vector<Term> measurements(const Formula& formula);
/// Those that name another condition and are inside no other that does, each once.
std::vector<Term> measurements_elsewhere(const Formula& formula);

}  // namespace propsynth::logic
