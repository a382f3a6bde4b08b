#include "difference.hpp"

#include <algorithm>

#include "arithmetic.hpp"
#include "propsynth/model/approximate.hpp"
#include "tie.hpp"

namespace propsynth::logic {
namespace {

using model::Arc;
using model::Spline;

bool is_constant(const Term& term) {
  return term.kind != Term::Kind::quantity && std::ranges::all_of(term.operands, is_constant);
}

bool is_linear(const Term& term) {
  if (!std::ranges::all_of(term.operands, is_linear)) return false;
  bool has_moved = !term.operands.empty() && !is_constant(term.operands[0]);
  for (std::size_t i = 0; i < term.operators.size(); ++i) {
    const char op = term.operators[i];
    const bool moves = !is_constant(term.operands[i + 1]);
    if (op == '*' ? moves && has_moved : op == '/' ? moves : op == '^' && (moves || has_moved)) return false;
    has_moved |= moves;
  }
  return true;
}

/// Goes along a curve, in parts that never span two of its arcs.
struct Cursor {
  const Spline* curve;
  std::size_t arc = 0;
  model::Quartic shape;  ///< Of the current part.

  [[nodiscard]] double arc_end() const { return curve->arc(arc).to; }

  void take(double from, double to) {
    const Arc whole = curve->arc(arc);
    shape = whole.shape;
    if (to < whole.to) shape = shape.split((to - whole.from) / (whole.to - whole.from)).first;
    if (from > whole.from) shape = shape.split((from - whole.from) / (to - whole.from)).second;
    if (to >= whole.to && arc + 1 < curve->size()) ++arc;
  }
};

void add_cursors(const Term& term, const Signal& signal, std::vector<Cursor>& cursors) {
  if (term.kind == Term::Kind::quantity) cursors.push_back({&signal.curve(term.column)});
  for (const Term& operand : term.operands) add_cursors(operand, signal, cursors);
}

class Difference {
 public:
  Difference(const Term& left, const Term& right, const Signal& signal)
      : left_(left), right_(right), is_linear_(!signal.clock.is_continuous() || (is_linear(left) && is_linear(right))) {
    add_cursors(left, signal, cursors_);
    add_cursors(right, signal, cursors_);
    gap([](const Cursor&) { return 1.0; }, [&](double) { divisors_.push_back(model::Argument::singular); });
  }

  Spline curve() && {
    double end = cursors_.empty() ? 0 : HUGE_VAL;
    for (const Cursor& cursor : cursors_) end = std::min(end, cursor.curve->end());
    for (double from = 0; from < end;) {
      double to = end;
      for (const Cursor& cursor : cursors_) to = std::min(to, cursor.arc_end());
      for (Cursor& cursor : cursors_) cursor.take(from, to);
      add(from, to);
      from = to;
    }
    if (end >= 0) result_.hold(end, end, gap([&](const Cursor& cursor) { return cursor.curve->at(end); }));
    return std::move(result_);
  }

 private:
  /// Terms read their quantities in the order of the cursors.
  template <class Read, class Divisor = void (*)(double)>
  double gap(
      const Read& read, const Divisor& divisor = [](double) {}) const {
    auto next = cursors_.begin();
    const auto quantity = [&](const Term&) { return read(*next++); };
    const double a = compute(left_, quantity, divisor);
    const double b = compute(right_, quantity, divisor);
    return snapped(a, b) == b ? 0 : a - b;
  }

  void add(double from, double to) {
    if (is_linear_) {
      model::Quartic shape;
      double sum = 0;
      for (std::size_t k = 0; k < shape.controls.size(); ++k)
        sum += shape.controls[k] = gap([&](const Cursor& cursor) { return cursor.shape.controls[k]; });
      return result_.add({from, to, std::isfinite(sum) ? shape : model::Quartic::constant(sum)});
    }
    const auto sample = [&](double time, std::span<double> values) {
      const bool is_last = time >= model::previous_instant(to) && time > from;
      auto next = values.begin();
      values[0] = gap(
          [&](const Cursor& cursor) {
            return is_last ? cursor.shape.end() : cursor.shape.at((time - from) / (to - from));
          },
          [&](double divisor) { *++next = divisor; });
    };
    approximate(result_, from, to, divisors_, std::cref(sample));
  }

  const Term& left_;
  const Term& right_;
  bool is_linear_;  ///< The controls are all that is needed, as they also are for curves held between observations.
  std::vector<Cursor> cursors_;
  std::vector<model::Argument> divisors_;
  Spline result_;
};

}  // namespace

Spline difference(const Term& left, const Term& right, const Signal& signal) {
  return Difference(left, right, signal).curve();
}

}  // namespace propsynth::logic
