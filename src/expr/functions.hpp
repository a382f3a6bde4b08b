#pragma once

#include "propsynth/expr/kernel.hpp"

namespace propsynth::expr {

/// An operation on every lane. The interpreter and machine code call the same ones, and so agree to the bit.
using LaneFunction = void (*)(Pack& result, const Pack& a, const Pack& b, const Past* past, Op op);

/// For an operation of one or two operands.
LaneFunction lane_function(Op op);

/// Whether this is an x86-64 processor with AVX2 and FMA.
bool has_avx2();

/// Whether the processor multiplies and adds in one instruction.
bool has_fused_multiply_add();

}  // namespace propsynth::expr
