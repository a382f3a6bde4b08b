#include "close_calls.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace propsynth::analysis {
namespace {

/// What integration promises, as a share of a quantity's size.
constexpr double solver_error = 1e-4;

/// The largest value at which the two sides of a comparison could meet. A number on either side settles that, so a
/// level of 0 never makes a close call: the engine follows a curve that approaches it through its decades anyway.
double meeting_level(const logic::Formula& formula, const logic::Signal& signal, double end) {
  const auto size = [&](const logic::Term& term) {
    return std::max(std::abs(value(term, signal, 0)), std::abs(value(term, signal, end)));
  };
  const auto is_number = [](const logic::Term& term) { return term.kind == logic::Term::Kind::number; };
  double largest = 0;
  for (const logic::Formula& operand : formula.operands)
    largest = std::max(largest, meeting_level(operand, signal, end));
  for (const auto& [left, right] : std::views::pairwise(formula.terms)) {
    largest = std::max({largest, is_number(right) ? 0 : size(left), is_number(left) ? 0 : size(right)});
  }
  return largest;
}

}  // namespace

bool is_close_call(const logic::Formula& formula, const logic::Signal& signal, double margin) {
  // Near zero, the sign of a slope is all error.
  if (has_term(formula, logic::Term::Kind::rate)) return true;
  // A time is known less well than the curve that it is taken from.
  constexpr double derived_error = 1e-2;
  const bool is_derived = has_term(formula, logic::Term::Kind::measurement);
  return std::abs(margin) <
         (is_derived ? derived_error : solver_error) * meeting_level(formula, signal, reach(formula));
}

}  // namespace propsynth::analysis
