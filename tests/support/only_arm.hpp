#pragma once

#include "propsynth/sim/engine.hpp"

namespace propsynth::sim {

/// An experiment without conditions, on an engine that outlives it.
inline Arms only_arm(const Engine& engine) { return {{"", {std::shared_ptr<void>(), &engine}}}; }

}  // namespace propsynth::sim
