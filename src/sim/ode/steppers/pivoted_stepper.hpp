#pragma once

#include "sim/ode/algebra/equations.hpp"
#include "stepper.hpp"

namespace propsynth::sim {

/// Rodas5P one lane at a time on a pivoted LU, for a sample on which the fixed pivot order breaks down.
Stepper pivoted_stepper(const Equations& equations, expr::Backend backend);

}  // namespace propsynth::sim
