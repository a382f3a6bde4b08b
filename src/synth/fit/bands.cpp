#include "bands.hpp"

#include <cmath>

#include "synth/features.hpp"

namespace propsynth::synth {

Interval round_initial(Interval band) {
  const double resolution = std::max(band.width() / 10, band.magnitude() / 1000);
  return {.low = round_down(band.low, resolution), .high = round_up(band.high, resolution)};
}

Interval round_with_margin(Interval band, double range) {
  const double resolution = std::max(band.width() / 15, band_margin * range);
  Interval rounded{.low = round_down(band.low - band_margin * range, resolution),
                   .high = round_up(band.high + band_margin * range, resolution)};
  // A band has no reason to cross zero, except for the hair by which a solver undershoots it.
  const double hair = range / 1000;
  if (rounded.low < 0 && band.low > -hair / 2) rounded.low = band.low > hair / 10 ? 0 : round_down(-hair, hair);
  return rounded;
}

Interval loosened(Interval band, double slack, double range) {
  const auto room = [&](double edge) { return slack * std::max(std::abs(edge), range / 4); };
  const double low = band.low - room(band.low);
  return {.low = band.low > -range / 2000 ? std::max(low, std::min(band.low, 0.0)) : low,
          .high = band.high + room(band.high)};
}

}  // namespace propsynth::synth
