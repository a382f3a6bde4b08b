#pragma once

namespace propsynth::sim {

/// x(2) for x' = 500 (2 + sin t - x^2) and x(0) = 1.4, by Odeint's own stiff stepper.
double rosenbrock4_reference();

}  // namespace propsynth::sim
