#include "intervals.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace propsynth::sim {
namespace {

using expr::Op;
using std::numbers::pi;

constexpr Interval anything{-HUGE_VAL, HUGE_VAL};
constexpr Interval nothing{NAN, NAN};
constexpr Interval not_negative{0, HUGE_VAL};
/// Where the factorial of a real number is least.
constexpr double factorial_argmin = 0.46163214496836234;

Interval point(double value) { return {value, value}; }
Interval hull(Interval a, Interval b) { return {std::fmin(a.low, b.low), std::fmax(a.high, b.high)}; }
Interval truth(bool always, bool ever) { return {always ? 1.0 : 0.0, ever ? 1.0 : 0.0}; }
bool has(Interval a, double value) { return a.low <= value && value <= a.high; }
bool has_periodic(Interval a, double phase, double period) {
  return std::ceil((a.low - phase) / period) <= (a.high - phase) / period;
}

/// Opposite infinities cancel to NaN, which leaves that end open.
Interval opened(double low, double high) {
  return {std::isnan(low) ? -HUGE_VAL : low, std::isnan(high) ? HUGE_VAL : high};
}

Interval within(Interval a, Interval domain) {
  if (a.high < domain.low || a.low > domain.high) return nothing;
  return {std::max(a.low, domain.low), std::min(a.high, domain.high)};
}

Interval at_ends(Op op, Interval a) { return hull(point(evaluate(op, a.low)), point(evaluate(op, a.high))); }

Interval at_corners(Op op, Interval a, Interval b) {
  Interval result = nothing;
  for (const double x : {a.low, a.high}) {
    for (const double y : {b.low, b.high}) result = hull(result, point(evaluate(op, x, y)));
  }
  return result;
}

Interval magnitude(Interval a) { return hull(at_ends(Op::abs, a), has(a, 0) ? point(0) : nothing); }

Interval product(Interval a, Interval b) {
  // An infinite end is never reached, so zero times it is zero.
  return hull(at_corners(Op::multiply, a, b), has(a, 0) || has(b, 0) ? point(0) : nothing);
}

Interval reciprocal(Interval a) {
  if (a.low < 0 && a.high > 0) return anything;
  if (a.low == 0) return {1 / std::abs(a.high), HUGE_VAL};
  return {a.high == 0 ? -HUGE_VAL : 1 / a.high, 1 / a.low};
}

Interval power(Interval base, Interval exponent) {
  const bool is_whole = exponent.is_point() && exponent.low == std::floor(exponent.low);
  if (!is_whole) return at_corners(Op::pow, within(base, not_negative), exponent);
  if (std::fmod(exponent.low, 2) == 0) return at_corners(Op::pow, magnitude(base), exponent);
  return exponent.low < 0 && has(base, 0) ? anything : at_corners(Op::pow, base, exponent);
}

Interval enclose_sinusoid(Op op, Interval a, double crest) {
  const Interval ends = at_ends(op, a);
  return {has_periodic(a, crest + pi, 2 * pi) ? -1 : ends.low, has_periodic(a, crest, 2 * pi) ? 1 : ends.high};
}

Interval enclose_unary(Op op, Interval a) {
  switch (op) {
    case Op::abs: return magnitude(a);
    case Op::cosh: return at_ends(op, magnitude(a));
    case Op::sin: return enclose_sinusoid(op, a, pi / 2);
    case Op::cos: return enclose_sinusoid(op, a, 0);
    case Op::tan: return has_periodic(a, pi / 2, pi) ? anything : at_ends(op, a);
    case Op::sqrt:
    case Op::log:
    case Op::log10: return at_ends(op, within(a, not_negative));
    case Op::asin:
    case Op::acos:
    case Op::atanh: return at_ends(op, within(a, {-1, 1}));
    case Op::acosh: return at_ends(op, within(a, {1, HUGE_VAL}));
    case Op::factorial:
      if (a.low <= -1) return anything;
      return hull(at_ends(op, a), point(evaluate(op, std::clamp(factorial_argmin, a.low, a.high))));
    case Op::copy:
    case Op::negate:
    case Op::floor:
    case Op::exp:
    case Op::atan:
    case Op::sinh:
    case Op::tanh:
    case Op::asinh: return at_ends(op, a);
    default: return anything;
  }
}

Interval enclose_binary(Op op, Interval a, Interval b) {
  switch (op) {
    case Op::add: return opened(a.low + b.low, a.high + b.high);
    case Op::subtract: return opened(a.low - b.high, a.high - b.low);
    case Op::multiply: return product(a, b);
    case Op::divide: return has(b, 0) ? product(a, reciprocal(b)) : at_corners(op, a, b);
    case Op::pow: return power(a, b);
    case Op::min:
    case Op::max: return at_corners(op, a, b);
    case Op::less: return truth(a.high < b.low, a.low < b.high);
    case Op::less_equal: return truth(a.high <= b.low, a.low <= b.high);
    case Op::equal: return truth(false, a.low <= b.high && b.low <= a.high);
    default: return anything;
  }
}

}  // namespace

Interval enclose(Op op, Interval a, Interval b, Interval c) {
  if (op == Op::select) return !has(a, 0) ? b : a.is_point() ? c : hull(b, c);
  if (arity(op) == 1) return a.is_point() ? point(evaluate(op, a.low)) : enclose_unary(op, a);
  if (a.is_point() && b.is_point()) return point(evaluate(op, a.low, b.low));
  return std::isnan(a.low) || std::isnan(b.low) ? at_corners(op, a, b) : enclose_binary(op, a, b);
}

Interval enclose_square(Interval a) {
  const Interval size = magnitude(a);
  return {size.low * size.low, size.high * size.high};
}

}  // namespace propsynth::sim
