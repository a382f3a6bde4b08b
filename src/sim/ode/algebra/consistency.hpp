#pragma once

#include "equations.hpp"

namespace propsynth::sim {

/// Solves a lane's algebraic equations by Newton's method, leaving the other states as they are. Tells whether it
/// could.
bool make_consistent(const System& system, Equations::Lane& equations, expr::Memory& memory, std::size_t lane);

}  // namespace propsynth::sim
