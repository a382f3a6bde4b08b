#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace propsynth::logic {

/// Arithmetic over numbers and quantities.
struct Term {
  enum class Kind : std::uint8_t { number, quantity, negation, chain };
  Kind kind = Kind::number;
  double number = 0;
  std::string column;  ///< A name that `model::observable` takes.
  /// A chain has one between each two operands, applied from the left: all of `+-`, all of `*/`, or a single `^`.
  std::string operators;
  std::vector<Term> operands;

  bool operator==(const Term&) const = default;
};

enum class Relation : std::uint8_t { less, less_equal, greater, greater_equal };

constexpr bool is_ascending(Relation relation) {
  return relation == Relation::less || relation == Relation::less_equal;
}
constexpr bool is_strict(Relation relation) { return relation == Relation::less || relation == Relation::greater; }

/// Times after the current observation, both ends included.
struct Window {
  double from = 0;
  double to = 0;
  bool operator==(const Window&) const = default;
};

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

/// How far ahead in time a formula looks.
double reach(const Formula& formula);

}  // namespace propsynth::logic
