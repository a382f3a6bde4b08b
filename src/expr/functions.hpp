#pragma once

#include "propsynth/expr/kernel.hpp"

namespace propsynth::expr {

/// As many lanes as an AVX2 register holds.
inline constexpr std::size_t vector_lanes = 4;
struct alignas(vector_lanes * sizeof(double)) Vector : std::array<double, vector_lanes> {};

/// An operation on every lane of a vector. The interpreter and machine code call the same ones, and so agree to the
/// bit.
using LaneFunction = void (*)(Vector& result, const Vector& a, const Vector& b, const Past* past, Op op);

/// For an operation of one or two operands.
LaneFunction lane_function(Op op);

/// `Op::past` or `Op::past_rate` in one lane.
double read_past(const Past& past, Op op, std::size_t lane, double signal, double time);

/// Whether this is an x86-64 processor with AVX2 and FMA.
bool has_avx2();

/// Whether the processor multiplies and adds in one instruction.
bool has_fused_multiply_add();

}  // namespace propsynth::expr
