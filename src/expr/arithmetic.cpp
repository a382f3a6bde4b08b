#include <cmath>
#include <limits>
#include <optional>

#include "propsynth/expr/graph.hpp"

namespace propsynth::expr {
namespace {

constexpr double largest_unrolled_power = 64;

double factorial(double x) {
  const double gamma = std::tgamma(x + 1);
  return x == std::floor(x) ? std::round(gamma) : gamma;
}

Expr integer_power(const Expr& base, int exponent) {
  if (exponent == 0) return 1;
  const Expr half = integer_power(base, exponent / 2);
  return exponent % 2 == 0 ? half * half : half * half * base;
}

/// Hill exponents are mostly small multiples of a half, and multiplying is many times cheaper than `pow`.
std::optional<Expr> unrolled_power(const Expr& base, double exponent) {
  if (std::abs(exponent) > largest_unrolled_power || 2 * exponent != std::floor(2 * exponent)) return std::nullopt;
  if (exponent < 0) return 1 / pow(base, -exponent);
  const Expr whole = integer_power(base, static_cast<int>(exponent));
  return exponent == std::floor(exponent) ? whole : whole * sqrt(base);
}

/// Signs move outward until a sum absorbs them, so that a term and its negative share their work.
std::optional<Expr> simplified(Op op, const Expr& a, const Expr& b, const Expr& c) {
  const bool a_negated = a.op() == Op::negate;
  const bool b_negated = b.op() == Op::negate;
  switch (op) {
    case Op::negate:
      if (a_negated) return a.operand(0);
      break;
    case Op::add:
      if (a.is(0)) return b;
      if (b.is(0)) return a;
      if (b_negated) return a - b.operand(0);
      if (a_negated) return b - a.operand(0);
      break;
    case Op::subtract:
      if (b.is(0)) return a;
      if (a.is(0)) return -b;
      if (b_negated) return a + b.operand(0);
      if (a_negated) return -(a.operand(0) + b);
      break;
    case Op::multiply:
      if (a.is(0) || b.is(1)) return a;
      if (b.is(0) || a.is(1)) return b;
      if (a.is(-1)) return -b;
      if (b.is(-1)) return -a;
      if (a_negated) return -(a.operand(0) * b);
      if (b_negated) return -(a * b.operand(0));
      break;
    case Op::divide:
      if (b.is(1)) return a;
      if (a_negated) return -(a.operand(0) / b);
      if (b_negated) return -(a / b.operand(0));
      break;
    case Op::pow:
      if (b.is_number()) return unrolled_power(a, b.number());
      break;
    case Op::delay:
      if (a.is_number() || b.is(0)) return a;
      break;
    case Op::select:
      if (a.is_number()) return a.is(0) ? c : b;
      if (b.same(c)) return b;
      break;
    default: break;
  }
  return std::nullopt;
}

}  // namespace

double evaluate(Op op, double a, double b, double c) {
  switch (op) {
    case Op::copy:
    case Op::delay: return a;
    case Op::negate: return -a;
    case Op::abs: return std::abs(a);
    case Op::floor: return std::floor(a);
    case Op::sqrt: return std::sqrt(a);
    case Op::exp: return std::exp(a);
    case Op::log: return std::log(a);
    case Op::log10: return std::log10(a);
    case Op::sin: return std::sin(a);
    case Op::cos: return std::cos(a);
    case Op::tan: return std::tan(a);
    case Op::asin: return std::asin(a);
    case Op::acos: return std::acos(a);
    case Op::atan: return std::atan(a);
    case Op::sinh: return std::sinh(a);
    case Op::cosh: return std::cosh(a);
    case Op::tanh: return std::tanh(a);
    case Op::asinh: return std::asinh(a);
    case Op::acosh: return std::acosh(a);
    case Op::atanh: return std::atanh(a);
    case Op::factorial: return factorial(a);
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::min: return a < b ? a : b;
    case Op::max: return a > b ? a : b;
    case Op::less: return a < b ? 1 : 0;
    case Op::less_equal: return a <= b ? 1 : 0;
    case Op::equal: return a == b ? 1 : 0;
    case Op::pow: return std::pow(a, b);
    case Op::select: return a != 0 ? b : c;
    case Op::multiply_add: return std::fma(a, b, c);
    case Op::multiply_subtract: return std::fma(a, b, -c);
    case Op::negated_multiply_add: return std::fma(-a, b, c);
    // A number never changes, and at a fixed time the past is only asked for before it begins.
    case Op::rate_of:
    case Op::past:
    case Op::past_rate: return 0;
    case Op::constant:
    case Op::variable: break;
  }
  return std::numeric_limits<double>::quiet_NaN();
}

Expr apply(Op op, const Expr& a, const Expr& b, const Expr& c) {
  Graph* graph = !a.is_number() ? a.graph() : !b.is_number() ? b.graph() : c.graph();
  if (graph == nullptr) return evaluate(op, a.number(), b.number(), c.number());
  if (const auto simpler = simplified(op, a, b, c)) return *simpler;
  return graph->make(op, a, b, c);
}

}  // namespace propsynth::expr
