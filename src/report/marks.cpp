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

  /// `shown` is the window in which observation `k` was picked.
  void visit(const Formula& formula, std::size_t k, logic::Window shown) {
    const double now = signal.times[k];
    const logic::Window window{now + formula.window.from, now + formula.window.to};
    if (formula.kind == Kind::conjunction || formula.kind == Kind::disjunction) {
      for (const Formula& operand : formula.operands) visit(operand, k, shown);
    } else if (formula.kind == Kind::comparison) {
      add(formula, formula, k, shown, false);
    } else if (formula.kind == Kind::always) {
      add(formula, formula.operands[0], k, window, true);
    } else if (formula.kind == Kind::eventually || formula.kind == Kind::until) {
      const logic::Stretch open = signal.within(formula.window, k);
      const std::vector<double> strengths = robustness(formula.operands.back(), signal, open);
      auto best = std::ranges::find_if(strengths, [](double strength) { return strength > 0; });
      if (best == strengths.end()) best = std::ranges::max_element(strengths);
      if (best != strengths.end()) visit(formula.operands.back(), open.begin + (best - strengths.begin()), window);
    }
  }

  void add(const Formula& whole, const Formula& comparison, std::size_t k, logic::Window times, bool throughout) {
    const std::optional<logic::Band> band = as_band(comparison);
    if (band && band->column == column)
      marks.push_back({times, band->low, band->high, throughout, robustness(whole, signal, {k, k + 1})[0] < 0});
  }
};

}  // namespace

std::vector<Mark> marks_of(const Formula& formula, const std::string& column, const logic::Signal& signal) {
  Marker marker{column, signal};
  marker.visit(formula, 0, {});
  return std::move(marker.marks);
}

}  // namespace propsynth::report
