#include "inequalities.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "arithmetic.hpp"
#include "difference.hpp"
#include "tie.hpp"

namespace propsynth::logic {
namespace {

using model::Arc;
using model::Spline;

Relation mirrored(Relation relation) {
  if (is_strict(relation)) return relation == Relation::less ? Relation::greater : Relation::less;
  return relation == Relation::less_equal ? Relation::greater_equal : Relation::less_equal;
}

}  // namespace

/// A curve that crosses a level is at it while it ties with it, or for one instant if the level is 0.
Timeline when(const Spline& curve, Relation relation, double level, Stretch stretch) {
  const bool holds_below = is_ascending(relation);
  const double room = std::isfinite(level) ? tie * std::abs(level) : 0;
  // The least value that is on the upper side.
  const double edge =
      is_strict(relation) == holds_below ? level - room : level + std::max(room, model::next_instant(0));
  const auto truth = [&](double value) {
    const bool holds = std::isinf(level) ? related(relation, value, level) : holds_below ? value < edge : value >= edge;
    return holds ? always_true : 0;
  };
  if (stretch.last == 0) return Timeline(stretch, truth(curve.at(0)));
  Timeline result(stretch);
  Truth latest = 0;
  const auto set = [&](double time, double value) {
    if (const Truth now = truth(value); now != std::exchange(latest, now)) result.set(time, now);
  };
  const auto straddles = [&](double from, double /*to*/, model::Bounds bounds) {
    if (bounds.low < edge && edge <= bounds.high) return true;
    set(from, bounds.low);
    return false;
  };
  curve.search(stretch.first, stretch.last, straddles, [&](const Arc& arc) {
    const double start = snapped(arc.shape.start(), level);
    const double end = snapped(arc.shape.end(), level);
    const double last = model::previous_instant(arc.to);
    set(arc.from, start);
    if (last <= arc.from) return;
    const double second = model::next_instant(arc.from);
    if ((start < level && level < end) || (end < level && level < start)) {
      const double time =
          std::min(std::max(arc.from + arc.shape.crossing(level == 0 ? level : edge) * (arc.to - arc.from), second),
                   model::previous_instant(last));
      set(time, level);
      set(model::next_instant(time), end);
    } else {
      set(start == level ? second : last, end);
    }
  });
  return result;
}

double Inequality::clearance(double value) const {
  // The least normal number stands for a tie, so that the sign alone gives the verdict.
  constexpr double tie_clearance = std::numeric_limits<double>::min();
  if (snapped(value, level) == level) return is_strict(relation) ? -tie_clearance : tie_clearance;
  return std::isnan(value) || std::isnan(level) ? -HUGE_VAL : is_ascending(relation) ? level - value : value - level;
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
  // Other arithmetic is approximated, and as a difference that is most exact where the two sides meet.
  if (is_constant(right) && is_linear(left)) return {terms_.curve(left), relation, terms_.value(right)};
  if (is_constant(left) && is_linear(right)) return {terms_.curve(right), mirrored(relation), terms_.value(left)};
  return {difference(left, right), relation, 0};
}

const Spline& Inequalities::difference(const Term& left, const Term& right) {
  const auto [entry, is_new] = differences_.try_emplace(&left);
  if (is_new) entry->second = logic::difference(left, right, terms_);
  return entry->second;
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
