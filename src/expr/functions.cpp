#include "functions.hpp"

#include <cmath>

#ifdef PROPSYNTH_X86
#include "x86/functions.hpp"
#endif

namespace propsynth::expr {
namespace {

void lane_by_lane(Vector& result, const Vector& a, const Vector& b, const Past* /*past*/, Op op) {
  for (std::size_t lane = 0; lane < vector_lanes; ++lane) result[lane] = evaluate(op, a[lane], b[lane]);
}

void look_back(Vector& result, const Vector& signal, const Vector& time, const Past* past, Op op) {
  for (std::size_t lane = 0; lane < vector_lanes; ++lane)
    result[lane] = read_past(*past, op, lane, signal[lane], time[lane]);
}

}  // namespace

double read_past(const Past& past, Op op, std::size_t lane, double signal, double time) {
  const auto number = static_cast<std::size_t>(signal);
  return op == Op::past ? past.value(lane, number, time) : past.rate(lane, number, time);
}

LaneFunction lane_function(Op op) {
  if (op == Op::past || op == Op::past_rate) return look_back;
#ifdef PROPSYNTH_X86
  if (const LaneFunction vectorised = has_avx2() ? x86::vectorised(op) : nullptr) return vectorised;
#endif
  return lane_by_lane;
}

bool has_avx2() {
#ifdef PROPSYNTH_X86
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
  return false;
#endif
}

bool has_fused_multiply_add() {
#ifdef FP_FAST_FMA
  return true;
#else
  return has_avx2();
#endif
}

}  // namespace propsynth::expr
