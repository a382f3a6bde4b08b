// The turns and the last cycles of a curve.
#pragma once

#include <optional>
#include <vector>

#include "propsynth/logic/clock.hpp"
#include "propsynth/model/spline.hpp"

namespace propsynth::logic {

/// The peaks and troughs, which alternate, that the curve moves to and from by more than `prominence`.
std::vector<model::Extremes::Point> find_turns(const model::Spline& curve, Stretch stretch, double prominence);

struct Cycles {
  double period;
  double amplitude;
  double last_peak;  ///< Its time.
};

/// Nothing unless the curve swings regularly to the end of the stretch. It must have values throughout.
std::optional<Cycles> last_cycles(const model::Spline& curve, Stretch stretch);

}  // namespace propsynth::logic
