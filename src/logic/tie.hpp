#pragma once

#include <cmath>

namespace propsynth::logic {

/// A value this near a level, as a share of it, is taken to be at it. A state that triggers its own reset is found just
/// past its threshold, and a conserved sum is off by rounding; neither has exceeded its level.
constexpr double tie = 1e-10;

inline double snapped(double value, double level) {
  return std::abs(value - level) <= tie * std::abs(level) && std::isfinite(level) ? level : value;
}

}  // namespace propsynth::logic
