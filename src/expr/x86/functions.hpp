#pragma once

#include "../functions.hpp"

namespace propsynth::expr::x86 {

/// SLEEF's AVX2 version of `op`, or null for an operation too rare to need one.
LaneFunction vectorised(Op op);

}  // namespace propsynth::expr::x86
