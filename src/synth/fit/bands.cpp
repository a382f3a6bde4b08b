#include "bands.hpp"

#include <algorithm>
#include <cmath>

namespace propsynth::synth {
namespace {

/// Of the range: how far below zero a band's edge is put, if a solver's error may take a curve there.
constexpr double undershoot_parts = 1000;

/// Whether a level is positive, or negative by no more than the solver's error.
bool is_nearly_nonnegative(double level, double range) { return level > -range / (2 * undershoot_parts); }

}  // namespace

Interval round_with_margin(Interval band, double range) {
  // Rounding may add about this part of a band's width, so that its edges have few digits.
  constexpr double width_parts = 15;
  const double resolution = std::max(band.width() / width_parts, band_margin * range);
  Interval rounded{.low = round_down(band.low - band_margin * range, resolution),
                   .high = round_up(band.high + band_margin * range, resolution)};
  // The margin is no reason to cross zero. Only a band that all but touches zero keeps room for undershoot.
  const double undershoot = range / undershoot_parts;
  if (rounded.low < 0 && is_nearly_nonnegative(band.low, range))
    rounded.low = band.low > undershoot / 10 ? 0 : round_down(-undershoot, undershoot);
  return rounded;
}

Interval round_initial(Interval band) {
  // A tenth of the width gives short numbers, and a start that is not varied keeps about four digits.
  constexpr double width_parts = 10;
  constexpr double size_parts = 1000;
  const double resolution = std::max(band.width() / width_parts, band.magnitude() / size_parts);
  return {.low = round_down(band.low, resolution), .high = round_up(band.high, resolution)};
}

Interval loosened(Interval band, double slack, double range) {
  const auto room = [&](double edge) { return slack * std::max(std::abs(edge), range / 4); };
  const double low = band.low - room(band.low);
  return {.low = is_nearly_nonnegative(band.low, range) ? std::max(low, std::min(band.low, 0.0)) : low,
          .high = band.high + room(band.high)};
}

Interval stated_band(Interval levels, const Profile& profile, double slack, double range, double fresh_room) {
  levels = profile.with_room(levels);
  const double low = levels.low - fresh_room;
  levels = {is_nearly_nonnegative(levels.low, range) ? std::max(low, std::min(levels.low, 0.0)) : low,
            levels.high + fresh_room};
  return round_with_margin(loosened(levels, slack, range), range);
}

}  // namespace propsynth::synth
