#pragma once

#include <array>

namespace propsynth::sim {

/// Every stepper gives its dense output in one form: a straight line, plus a quartic that is zero at both ends.
template <class Value>
using DenseOutput = std::array<Value, 3>;

/// The value a `fraction` of the way through a step, which is exact at 0.
template <class Value>
Value interpolate(const Value& start, const Value& end, const DenseOutput<Value>& dense, const Value& fraction) {
  return start + fraction * (end - start + (1 - fraction) * (dense[0] + fraction * (dense[1] + fraction * dense[2])));
}

/// The derivative of `interpolate` with respect to `fraction`.
inline double slope(double start, double end, const DenseOutput<double>& dense, double fraction) {
  return end - start + (1 - 2 * fraction) * (dense[0] + fraction * (dense[1] + fraction * dense[2])) +
         fraction * (1 - fraction) * (dense[1] + 2 * fraction * dense[2]);
}

/// The quartic through a step's ends and middle, with the given slopes (per step, not per unit time) at the ends.
template <class Value>
DenseOutput<Value> fit_dense_output(const Value& start, const Value& middle, const Value& end, const Value& first_slope,
                                    const Value& last_slope) {
  const Value rise = end - start;
  const Value at_start = first_slope - rise;
  const Value at_end = rise - last_slope;
  const Value curvature = 2 * (at_start + at_end) + 8 * rise - 16 * (middle - start);
  return {at_start, at_end - at_start - curvature, curvature};
}

}  // namespace propsynth::sim
