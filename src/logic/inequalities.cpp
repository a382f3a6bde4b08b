#include "inequalities.hpp"

#include <algorithm>
#include <limits>

#include "arithmetic.hpp"
#include "propsynth/model/approximate.hpp"

namespace propsynth::logic {
namespace {

using model::Arc;
using model::Spline;

Relation mirrored(Relation relation) {
  if (is_strict(relation)) return relation == Relation::less ? Relation::greater : Relation::less;
  return relation == Relation::less_equal ? Relation::greater_equal : Relation::less_equal;
}

/// A curve that crosses a level is at it for one instant, which is the same whatever the relation.
Timeline when(const Spline& curve, Relation relation, double level, Stretch stretch) {
  Timeline result(stretch);
  const auto set = [&](double time, double value) {
    result.set(time, related(relation, value, level) ? always_true : 0);
  };
  const auto straddles = [&](double from, double /*to*/, model::Bounds bounds) {
    if (bounds.low > level || bounds.high < level) set(from, bounds.low);
    return bounds.low <= level && level <= bounds.high;
  };
  curve.search(stretch.first, stretch.last, straddles, [&](const Arc& arc) {
    const double start = arc.shape.start();
    const double end = arc.shape.end();
    const double last = model::previous_instant(arc.to);
    set(arc.from, start);
    if (last <= arc.from) return;
    const double second = model::next_instant(arc.from);
    if ((start < level && level < end) || (end < level && level < start)) {
      const double time = std::min(std::max(arc.from + arc.shape.crossing(level) * (arc.to - arc.from), second),
                                   model::previous_instant(last));
      set(time, level);
      set(model::next_instant(time), end);
    } else {
      set(start == level ? second : last, end);
    }
  });
  return result;
}

void collect_curves(const Term& term, const Signal& signal, std::vector<const Spline*>& curves) {
  if (term.kind == Term::Kind::quantity) curves.push_back(&signal.curve(term.column));
  for (const Term& operand : term.operands) collect_curves(operand, signal, curves);
}

}  // namespace

double Inequality::clearance(double value) const {
  // Stands for a tie, so that the sign alone gives the verdict.
  constexpr double hair = std::numeric_limits<double>::min();
  if (value == level) return is_strict(relation) ? -hair : hair;
  return std::isnan(value) ? -HUGE_VAL : is_ascending(relation) ? level - value : value - level;
}

bool is_exact(const Formula& comparison) {
  const std::vector<Term>& terms = comparison.terms;
  return terms.size() == 3 && terms[0].kind == Term::Kind::number && terms[0] == terms[2] &&
         comparison.relations[0] == comparison.relations[1] && !is_strict(comparison.relations[0]);
}

Inequality Inequalities::link(const Formula& comparison, std::size_t i) {
  const Term& left = comparison.terms[i];
  const Term& right = comparison.terms[i + 1];
  const Relation relation = comparison.relations[i];
  if (left.kind == Term::Kind::quantity && right.kind == Term::Kind::number)
    return {signal_.curve(left.column), relation, right.number};
  if (left.kind == Term::Kind::number && right.kind == Term::Kind::quantity)
    return {signal_.curve(right.column), mirrored(relation), left.number};
  return {difference(left, right), relation, 0};
}

const Spline& Inequalities::difference(const Term& left, const Term& right) {
  const auto [entry, is_new] = differences_.try_emplace(&left);
  Spline& result = entry->second;
  if (!is_new) return result;

  std::vector<const Spline*> curves;
  collect_curves(left, signal_, curves);
  collect_curves(right, signal_, curves);
  std::vector<double> times{0};
  double end = curves.empty() ? 0 : HUGE_VAL;
  for (const Spline* curve : curves) {
    const std::size_t merged = times.size();
    for (std::size_t i = 0; i < curve->size(); ++i) times.push_back(curve->arc(i).from);
    std::ranges::inplace_merge(times, times.begin() + static_cast<std::ptrdiff_t>(merged));
    end = std::min(end, curve->end());
  }
  times.erase(std::ranges::unique(times).begin(), times.end());

  // Terms read their quantities in the order in which those were collected.
  const auto gap = [&](double time, const auto& divisor) {
    auto next = curves.begin();
    const auto quantity = [&](const Term&) { return (*next++)->at(time); };
    const double a = compute(left, quantity, divisor);
    const double b = compute(right, quantity, divisor);
    return a == b ? 0 : a - b;
  };
  std::vector<model::Argument> divisors;
  gap(0, [&](double) { divisors.push_back(model::Argument::divisor); });
  const model::Sampler sample = [&](double time, std::span<double> values) {
    auto next = values.begin();
    values[0] = gap(time, [&](double divisor) { *++next = divisor; });
  };
  for (std::size_t k = 0; k < times.size() && times[k] <= end; ++k) {
    const double to = k + 1 < times.size() ? std::min(times[k + 1], end) : end;
    if (signal_.clock.is_continuous() && to > times[k]) {
      approximate(result, times[k], to, divisors, sample);
    } else {
      result.hold(times[k], to, gap(times[k], [](double) {}));
    }
  }
  return result;
}

Timeline Inequalities::with_room(const Formula& comparison, Stretch stretch, double room) {
  if (room > 0 && is_exact(comparison)) room = 0;
  const auto holds = [&](std::size_t i) {
    const auto [curve, relation, level] = link(comparison, i);
    return when(curve, relation, is_ascending(relation) ? level - room : level + room, stretch);
  };
  Timeline result = holds(0);
  for (std::size_t i = 1; i < comparison.relations.size() && !result.is_constantly(0); ++i)
    result = both(result, holds(i));
  return result;
}

}  // namespace propsynth::logic
