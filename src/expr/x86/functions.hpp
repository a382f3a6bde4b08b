#pragma once

#include "../functions.hpp"

namespace propsynth::expr::x86 {

/// Lanes in one AVX2 register.
constexpr std::size_t register_lanes = 4;

/// SLEEF's AVX2 version of `op`, or null for an operation too rare to need one.
LaneFunction vectorised(Op op);

}  // namespace propsynth::expr::x86
