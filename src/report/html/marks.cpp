#include "marks.hpp"

#include <algorithm>

namespace propsynth::report {
namespace {

using logic::Formula;
using Kind = Formula::Kind;

struct Marker {
  const std::string& column;
  const logic::Signal& signal;
  std::vector<Mark> marks;

  /// `shown` is the window in which `now` was picked.
  void visit(const Formula& formula, double now, logic::Window shown) {
    const logic::Window window{now + formula.window.from, now + formula.window.to};
    const std::optional<logic::Stretch> open = signal.clock.within(formula.window, now);
    if (formula.kind == Kind::conjunction || formula.kind == Kind::disjunction) {
      for (const Formula& operand : formula.operands) visit(operand, now, shown);
    } else if (formula.kind == Kind::comparison) {
      add(formula, formula, now, shown, false);
    } else if (formula.kind == Kind::always && (window.from < window.to || reach(formula.operands[0]) == 0)) {
      add(formula, formula.operands[0], now, window, true);
    } else if (formula.kind >= Kind::eventually && open) {
      const Formula& goal = formula.operands.back();
      const std::optional<double> met = timeline(goal, signal, *open).first(true);
      visit(goal, met ? *met : strongest(goal, signal, *open), window);
    }
  }

  void add(const Formula& whole, const Formula& comparison, double now, logic::Window times, bool throughout) {
    const std::optional<logic::Band> band = as_band(comparison);
    if (band && band->column == column)
      marks.push_back({times, band->low, band->high, throughout, !holds(whole, signal, now)});
  }
};

}  // namespace

std::vector<Mark> marks_of(const Formula& formula, const std::string& column, const logic::Signal& signal) {
  Marker marker{column, signal};
  marker.visit(formula, 0, {});
  return std::move(marker.marks);
}

}  // namespace propsynth::report
