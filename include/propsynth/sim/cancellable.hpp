#pragma once

#include <stop_token>

#include "propsynth/sim/engine.hpp"

namespace propsynth::sim {

/// Called often, on any thread.
using StopTest = std::function<bool()>;

/// Arms that throw Cancelled at their next batch of samples once they are to stop. All long work simulates, so none of
/// it has to look for itself.
Arms cancellable(Arms arms, const StopTest& stop);
Arms cancellable(Arms arms, const std::stop_token& stop);

}  // namespace propsynth::sim
