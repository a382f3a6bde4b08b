#pragma once

#include "propsynth/logic/formula.hpp"

namespace propsynth::logic {

/// True only if `weaker` holds wherever `stronger` does, on a grid that every window's ends lie on. It compares
/// structure, so it can miss an implication but never invents one.
bool implies(const Formula& stronger, const Formula& weaker);

}  // namespace propsynth::logic
