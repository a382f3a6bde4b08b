// Formulas on one sample's curves.
#pragma once

#include <functional>
#include <string>

#include "propsynth/logic/timeline.hpp"
#include "propsynth/model/spline.hpp"

namespace propsynth::logic {

/// Long enough for every window of the formulas that are read on it. If the clock has observations, the curves hold
/// their values from each to the next.
struct Signal {
  Clock clock;
  std::function<const model::Spline&(const std::string& column)> curve;
  /// Gives a measurement that names a condition. Without it, those do not exist.
  std::function<double(const Term& measurement)> elsewhere;
};

/// NaN for a measurement that does not exist.
double value(const Term& term, const Signal& signal, double time = 0);
std::vector<double> values(const Term& term, const Signal& signal, std::span<const double> times);

Timeline timeline(const Formula& formula, const Signal& signal, Stretch stretch);
inline bool holds(const Formula& formula, const Signal& signal, double time = 0) {
  return timeline(formula, signal, {time, time}).at_start() != 0;
}

/// By how much the compared values could all be off before the verdict changed, to three digits: positive if the
/// formula holds and negative if not (Fainekos and Pappas, 2009). An exact value that is met, as in `0 <= x <= 0`, sets
/// no limit.
double robustness(const Formula& formula, const Signal& signal, double time = 0);

/// The first times of a stretch at which the robustness is greatest, and least.
double strongest(const Formula& formula, const Signal& signal, Stretch stretch);
double weakest(const Formula& formula, const Signal& signal, Stretch stretch);

/// The robustness at the start, less the conditions on the start alone if they are met. The population touches its
/// initial band by construction, which would hide how well the rest holds.
double margin(const Formula& formula, const Signal& signal);

}  // namespace propsynth::logic
