#pragma once

#include <array>

namespace propsynth::sim {

/// Every stepper gives its dense output in one form: a straight line, plus a quartic that is zero at both ends.
template <class Value>
using Bends = std::array<Value, 3>;

/// The value a `fraction` of the way through a step. Exact at 0.
template <class Value>
Value interpolate(const Value& start, const Value& end, const Bends<Value>& bends, const Value& fraction) {
  return start + fraction * (end - start + (1 - fraction) * (bends[0] + fraction * (bends[1] + fraction * bends[2])));
}

/// Its derivative with respect to `fraction`.
inline double slope(double start, double end, const Bends<double>& bends, double fraction) {
  return end - start + (1 - 2 * fraction) * (bends[0] + fraction * (bends[1] + fraction * bends[2])) +
         fraction * (1 - fraction) * (bends[1] + 2 * fraction * bends[2]);
}

/// The quartic through a step's ends and middle, with the given slopes (per step, not per unit time) at the ends.
template <class Value>
Bends<Value> fit_bends(const Value& start, const Value& middle, const Value& end, const Value& first_slope,
                       const Value& last_slope) {
  const Value rise = end - start;
  const Value at_start = first_slope - rise;
  const Value at_end = rise - last_slope;
  const Value curvature = 2 * (at_start + at_end) + 8 * rise - 16 * (middle - start);
  return {at_start, at_end - at_start - curvature, curvature};
}

}  // namespace propsynth::sim
