#pragma once

#include <span>

#include "synth/templates/skeleton.hpp"

namespace propsynth::synth {

/// What widths and times are measured against.
struct Scales {
  double range;
  std::size_t steps;
};

/// Lower for bounds that say more: narrow bands, far apart where `constraints` order them, and demanding windows.
/// It is the logarithm of the published product, with a floor under each factor so that none can swamp the rest.
double loss(const Template& from, std::span<const Constraint> constraints, const Bounds& bounds, const Scales& scales);

}  // namespace propsynth::synth
