#include "terms.hpp"

#include "arithmetic.hpp"
#include "difference.hpp"
#include "propsynth/logic/measurer.hpp"

namespace propsynth::logic {
namespace {

model::Spline derivative(const model::Spline& curve) {
  // Over an arc that is shorter than this share of its time, a slope would be mostly rounding error.
  constexpr double shortest_arc = 1e-9;
  // A solver lets a settled curve wander by this share of its level over a step, or over a small part of the whole run.
  constexpr double wander = 1e-8;
  const double least_length = 1e-3 * curve.end();
  model::Spline result;
  double latest = 0;
  for (std::size_t i = 0; i < curve.size(); ++i) {
    const auto [from, to, shape] = curve.arc(i);
    const auto [a, b, c, d, e] = shape.controls;
    if (!std::isfinite(a) || to - from <= shortest_arc * to) {
      result.hold(from, to, std::isfinite(a) ? latest : NAN);
      continue;
    }
    // These are the controls of a cubic, which is then raised by one degree.
    const double scale = 4 / (to - from);
    const double noise = 4 * wander * shape.bounds().magnitude() / std::max(to - from, least_length);
    const auto slope = [&](double rise) { return std::abs(scale * rise) <= noise ? 0 : scale * rise; };
    const auto [p, q, r, s] = std::array{slope(b - a), slope(c - b), slope(d - c), slope(e - d)};
    result.add({from, to, {{p, (p + 3 * q) / 4, (q + r) / 2, (3 * r + s) / 4, latest = s}}});
  }
  return result;
}

/// At each observation, the slope from the one before it to the one after it.
model::Spline slopes(const model::Spline& curve, std::span<const double> times) {
  times = times.first(std::ranges::upper_bound(times, curve.end()) - times.begin());
  std::vector<double> values;
  for (std::size_t k = 0; k < times.size(); ++k) {
    const double before = times[k == 0 ? 0 : k - 1];
    const double after = times[std::min(k + 1, times.size() - 1)];
    values.push_back((curve.at(after) - curve.at(before)) / (after - before));
  }
  return model::Spline::holding(times, values);
}

}  // namespace

double Terms::value(const Term& term, double time) {
  return compute(term, [&](const Term& part) {
    if (part.kind != Term::Kind::measurement) return curve(part).at(time);
    if (const auto known = measurements_.find(&part); known != measurements_.end()) return known->second;
    return measurements_[&part] = measured(part);
  });
}

const model::Spline& Terms::curve(const Term& term) {
  if (term.kind == Term::Kind::quantity) return signal_.curve(term.column);
  if (const auto known = curves_.find(&term); known != curves_.end()) return known->second;
  return curves_[&term] = make_curve(term);
}

model::Spline Terms::make_curve(const Term& term) {
  const std::span<const double> times = clock().observations();
  model::Spline result;
  if (is_constant(term)) {
    result.hold(0, std::numeric_limits<double>::max(), value(term));
  } else if (term.kind == Term::Kind::rate) {
    result = clock().is_continuous() ? derivative(curve(term.operands[0])) : slopes(curve(term.operands[0]), times);
  } else if (term.kind != Term::Kind::time) {
    result = difference(term, number(0), *this);
  } else if (const double end = term.window.to > 0 ? term.window.to : 1; clock().is_continuous()) {
    result.add({0, end, {{0, end / 4, end / 2, 3 * end / 4, end}}});
  } else {
    result = model::Spline::holding(times, times);
  }
  return result;
}

double Terms::measured(const Term& term) {
  if (term.is_elsewhere()) return signal_.elsewhere ? signal_.elsewhere(term) : NAN;
  Measurer measurer(curve(term.operands[0]), clock(), term.window);
  if (term.operands.size() == 1) return measurer.take(term.measure);
  const double second = value(term.operands[1]);
  return term.measure == Measure::at ? measurer.at(second) : measurer.turns(second);
}

}  // namespace propsynth::logic
