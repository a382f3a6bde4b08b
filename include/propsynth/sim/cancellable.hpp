#pragma once

#include <stop_token>

#include "propsynth/sim/engine.hpp"

namespace propsynth::sim {

/// Arms that throw Cancelled at their next batch of samples once a stop has been requested. All long work simulates, so
/// none of it has to look for itself.
Arms cancellable(Arms arms, const std::stop_token& stop);

}  // namespace propsynth::sim
