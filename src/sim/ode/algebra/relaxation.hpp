#pragma once

#include "equations.hpp"

namespace propsynth::sim {

/// Runs the fast reactions in their own time, with the differential states held, until they come to rest. From a
/// distant start, Newton's method would find no root, or one that they never reach. The other algebraic equations must
/// hold in `y`.
void relax_fast_reactions(const System& system, Equations::Lane& equations, double time, std::vector<double>& y);

}  // namespace propsynth::sim
