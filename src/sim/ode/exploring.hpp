#pragma once

#include "sim/ode/tuning/planner.hpp"

namespace propsynth::sim {

/// `Engine::explore` for differential equations.
Path explore(const CompiledModel& compiled, const Population& population, const Planner& planner,
             const Exploration& exploration);

}  // namespace propsynth::sim
