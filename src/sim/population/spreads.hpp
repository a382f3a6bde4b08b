#pragma once

#include "propsynth/sim/setup.hpp"

namespace propsynth::sim {

/// The value with a share of a spread's draws below it, for a share in [0, 1). For a spread without bounds, that is a
/// factor on the nominal value.
double quantile_of(const Spread& spread, double share);

}  // namespace propsynth::sim
