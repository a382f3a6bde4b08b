#include "functions.hpp"

#include <cmath>

#ifdef PROPSYNTH_X86
#include "x86/functions.hpp"
#endif

namespace propsynth::expr {
namespace {

void lane_by_lane(Pack& result, const Pack& a, const Pack& b, const Past* /*past*/, Op op) {
  for (std::size_t lane = 0; lane < lanes; ++lane) result[lane] = evaluate(op, a[lane], b[lane]);
}

void look_back(Pack& result, const Pack& signal, const Pack& time, const Past* past, Op op) {
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const auto number = static_cast<std::size_t>(signal[lane]);
    result[lane] = op == Op::past ? past->value(lane, number, time[lane]) : past->rate(lane, number, time[lane]);
  }
}

}  // namespace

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
