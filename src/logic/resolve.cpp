#include "propsynth/logic/resolve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "arithmetic.hpp"
#include "propsynth/error.hpp"
#include "propsynth/model/digits.hpp"
#include "propsynth/model/time_unit.hpp"

namespace propsynth::logic {
namespace {

class UnitConverter {
 public:
  explicit UnitConverter(std::optional<double> seconds) : seconds_(seconds) {}

  void convert(double& time, double& unit) const {
    if (unit == 0) return;
    if (!seconds_) {
      throw InputError(
          fmt::format("the unit of time is not declared, so give {}{} as a plain number in the model's unit", time,
                      model::unit_symbol(unit)));
    }
    time = model::to_digits(time * std::exchange(unit, 0) / *seconds_, 15);
  }

  void convert(Window& window) const {
    convert(window.from, window.from_unit);
    convert(window.to, window.to_unit);
    if (window.from > window.to)
      throw InputError(fmt::format("the window from {} to {} ends before it starts", window.from, window.to));
  }

  void convert_windows(Formula& formula) const {
    convert(formula.window);
    for (Formula& operand : formula.operands) convert_windows(operand);
  }

 private:
  std::optional<double> seconds_;
};

bool is_plain_number(const Term& term) {
  return !term.is_read() && std::ranges::all_of(term.operands, is_plain_number);
}

bool is_at_set_time(const Term& term) { return term.measure == Measure::at && is_plain_number(term.operands.back()); }

bool takes_horizon(const Term& term) {
  return term.kind == Term::Kind::measurement && !term.has_own_window && !is_at_set_time(term);
}

}  // namespace

void resolve_names(Formula& formula, std::optional<double> unit_seconds, bool has_own_time) {
  const UnitConverter converter(unit_seconds);
  converter.convert_windows(formula);
  for_each_term(formula, [&](Term& term) {
    converter.convert(term.number, term.unit);
    converter.convert(term.window);
    if (term.kind == Term::Kind::quantity && term.column == "time" && !has_own_time) term = {.kind = Term::Kind::time};
    return true;
  });
  for_each_term(formula, [](Term& term) {
    if (term.kind != Term::Kind::measurement || !is_at_set_time(term)) return true;
    const double time = compute(term.operands.back(), [](const Term&) { return 0.0; });
    if (!(time >= 0)) throw InputError(fmt::format("at(x, T) needs a time of 0 or more, and not {}", time));
    term.window = {time, time};
    return true;
  });
}

bool needs_horizon(const Formula& formula) {
  bool found = false;
  for_each_term(formula, [&](const Term& term) {
    found |= takes_horizon(term) && term.measure != Measure::initial;
    return true;
  });
  return found;
}

void resolve(Formula& formula, Window horizon, std::string_view condition) {
  for_each_term(formula, [&](Term& term) {
    if (!takes_horizon(term)) return true;
    term.window = {term.measure == Measure::at ? 0 : horizon.from,
                   term.measure == Measure::initial ? horizon.from : horizon.to};
    return true;
  });
  for_each_term(formula, [&, end = extent(formula)](Term& term) {
    if (term.kind == Term::Kind::time) term.window.to = end;
    return true;
  });
  // Inside a measurement of another condition, the formula's own still has to be named.
  for_each_term(formula, [&](Term& term) {
    term.is_under_own_condition = !condition.empty() && term.condition == condition;
    return !term.is_elsewhere();
  });
}

bool names_all_conditions(const Formula& formula) {
  bool reads_own = false;
  for_each_term(formula, [&](const Term& term) {
    reads_own |= term.kind == Term::Kind::quantity;
    return term.condition.empty();
  });
  return !reads_own && !measurements_elsewhere(formula).empty();
}

}  // namespace propsynth::logic
