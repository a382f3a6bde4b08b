// A saturating law such as V x / (K + x) bends within K of zero. A step that is long next to that sees only the
// plateau on either side, finds no error, and carries x on into negative values, where it is consumed for ever.
#pragma once

#include "sim/compile/system.hpp"

namespace propsynth::sim {

/// Sets `State::saturates` for the states that some rate divides by.
void mark_saturating(System& system);

/// Amends a step that took such a state below zero. No state then ends lower than its rate at zero explains, and the
/// difference counts as the step's error. Other lanes are left as they are.
expr::Kernel floor_kernel(const System& system, expr::Backend backend);

}  // namespace propsynth::sim
