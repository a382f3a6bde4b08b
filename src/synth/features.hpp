// The names from `features` that all of synthesis uses.
#pragma once

#include "propsynth/features/landmarks.hpp"
#include "propsynth/features/rounding.hpp"

namespace propsynth::synth {

using features::Curve;
using features::hull;
using features::Interval;
using features::Landmark;
using features::Landmarks;
using features::median;
using features::Observed;
using features::Overshoot;
using features::Profile;
using features::quantile;
using features::round_down;
using features::round_up;
using features::tidy;

}  // namespace propsynth::synth
