#include "difference.hpp"

#include <algorithm>

#include "arc_part.hpp"
#include "arithmetic.hpp"
#include "propsynth/model/approximate.hpp"
#include "tie.hpp"

namespace propsynth::logic {
namespace {

using model::Arc;
using model::Spline;

/// Goes along a curve, in parts that never span two of its arcs.
struct Cursor {
  const Spline* curve;
  std::size_t arc = 0;
  model::Quartic shape;  ///< Of the current part.

  [[nodiscard]] double arc_end() const { return curve->arc(arc).to; }

  void take(double from, double to) {
    const Arc whole = curve->arc(arc);
    shape = part_of(whole, from, to);
    if (to >= whole.to && arc + 1 < curve->size()) ++arc;
  }
};

class Difference {
 public:
  Difference(const Term& left, const Term& right, Terms& terms)
      : left_(left),
        right_(right),
        is_linear_(!terms.clock().is_continuous() || (is_linear(left) && is_linear(right))) {
    const auto add_cursor = [&](const Term& part) {
      if (part.is_read()) cursors_.push_back({&terms.curve(part)});
      return !part.is_read();
    };
    for_each_term(left, add_cursor);
    for_each_term(right, add_cursor);
    gap([](const Cursor&) { return 1.0; }, [&](model::Argument argument, double) { arguments_.push_back(argument); });
  }

  Spline curve() && {
    double end = HUGE_VAL;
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
  template <class Read, class Watch = void (*)(model::Argument, double)>
  double gap(
      const Read& read, const Watch& watch = [](model::Argument, double) {}) const {
    auto next = cursors_.begin();
    const auto quantity = [&](const Term&) { return read(*next++); };
    const double a = compute(left_, quantity, watch);
    const double b = compute(right_, quantity, watch);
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
          [&](model::Argument, double argument) { *++next = argument; });
    };
    approximate(result_, from, to, arguments_, std::cref(sample));
  }

  const Term& left_;
  const Term& right_;
  bool is_linear_;  ///< The controls are all that is needed, as they also are for curves held between observations.
  std::vector<Cursor> cursors_;
  std::vector<model::Argument> arguments_;
  Spline result_;
};

}  // namespace

bool is_linear(const Term& term) {
  if (term.is_read() || is_constant(term)) return true;
  if (term.kind == Term::Kind::function || !std::ranges::all_of(term.operands, is_linear)) return false;
  bool has_moved = !term.operands.empty() && !is_constant(term.operands[0]);
  for (std::size_t i = 0; i < term.operators.size(); ++i) {
    const char op = term.operators[i];
    const bool moves = !is_constant(term.operands[i + 1]);
    if (op == '*' ? moves && has_moved : op == '/' ? moves : op == '^' && (moves || has_moved)) return false;
    has_moved |= moves;
  }
  return true;
}

Spline difference(const Term& left, const Term& right, Terms& terms) { return Difference(left, right, terms).curve(); }

}  // namespace propsynth::logic
