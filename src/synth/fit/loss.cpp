#include "loss.hpp"

#include <cmath>

namespace propsynth::synth {
namespace {

// With equal weights, a band that swallows the whole curve and is reached at once would win.
constexpr double width_weight = 2;
constexpr double gap_weight = 0.25;
constexpr double level_floor = 0.05;
constexpr double deadline_floor = 0.25;
constexpr double stay_floor = 0.05;

}  // namespace

double loss(const Template& from, std::span<const Constraint> constraints, const Bounds& bounds, const Scales& scales) {
  double sum = 0;
  for (const Interval& band : bounds.bands) sum += width_weight * std::log(band.width() / scales.range + level_floor);
  for (const Constraint& constraint : constraints) {
    const double gap = bounds.bands[constraint.above].low - bounds.bands[constraint.below].high;
    sum -= gap_weight * std::log(std::max(gap, 0.0) / scales.range + level_floor);
  }
  for (std::size_t i = 0; i < from.times.size(); ++i) {
    const double share = static_cast<double>(bounds.steps[i]) / static_cast<double>(scales.steps);
    sum += from.times[i].later_is_stronger ? -std::log(share + stay_floor) : std::log(share + deadline_floor);
  }
  return sum;
}

}  // namespace propsynth::synth
