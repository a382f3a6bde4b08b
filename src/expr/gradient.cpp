#include "propsynth/expr/gradient.hpp"

#include <cmath>
#include <limits>
#include <numbers>
#include <unordered_map>

#include "propsynth/expr/rewrite.hpp"

namespace propsynth::expr {
namespace {

/// The derivative of `node` with respect to its operand `i`.
Expr slope(const Expr& node, std::size_t i) {
  const Expr a = node.operand(0);
  const Expr b = arity(node.op()) > 1 ? node.operand(1) : Expr();
  switch (node.op()) {
    case Op::copy:
    case Op::add: return 1;
    case Op::negate: return -1;
    case Op::subtract: return i == 0 ? 1 : -1;
    case Op::multiply: return i == 0 ? b : a;
    case Op::divide: return i == 0 ? 1 / b : -(node * (1 / b));
    case Op::abs: return select(less(a, 0), -1, 1);
    case Op::sqrt: return select(a, 0.5 / node, 0);
    case Op::exp: return node;
    case Op::log: return select(a, 1 / a, 0);
    case Op::log10: return select(a, std::numbers::log10e / a, 0);
    case Op::pow:
      return i == 0 ? select(a, b * node / a, equal(b, 1)) : select(less(0, a), node * apply(Op::log, a), 0);
    case Op::sin: return apply(Op::cos, a);
    case Op::cos: return -apply(Op::sin, a);
    case Op::tan: return 1 + node * node;
    case Op::asin: return 1 / sqrt(1 - a * a);
    case Op::acos: return -(1 / sqrt(1 - a * a));
    case Op::atan: return 1 / (1 + a * a);
    case Op::sinh: return apply(Op::cosh, a);
    case Op::cosh: return apply(Op::sinh, a);
    case Op::tanh: return 1 - node * node;
    case Op::asinh: return 1 / sqrt(a * a + 1);
    case Op::acosh: return 1 / sqrt(a * a - 1);
    case Op::atanh: return 1 / (1 - a * a);
    case Op::factorial: return (apply(Op::factorial, a + 1e-5) - apply(Op::factorial, a - 1e-5)) / 2e-5;
    case Op::past: return apply(Op::past_rate, a, b);
    default: return 0;
  }
}

/// Combines two gradients variable by variable, taking a missing entry as 0.
template <class Combine>
Gradient merged(const Gradient& left, const Gradient& right, Combine combine) {
  constexpr auto none = std::numeric_limits<std::size_t>::max();
  Gradient result;
  result.reserve(left.size() + right.size());
  auto l = left.begin();
  auto r = right.begin();
  while (l != left.end() || r != right.end()) {
    const std::size_t variable = std::min(l == left.end() ? none : l->variable, r == right.end() ? none : r->variable);
    const Expr from_left = l != left.end() && l->variable == variable ? (l++)->value : Expr();
    const Expr from_right = r != right.end() && r->variable == variable ? (r++)->value : Expr();
    if (const Expr value = combine(from_left, from_right); !value.is(0)) result.push_back({variable, value});
  }
  return result;
}

/// Chooses between gradients, since multiplying by 0 would let the other branch's NaN through.
Gradient chosen(const Expr& condition, const Gradient& yes, const Gradient& no) {
  return merged(yes, no, [&](const Expr& a, const Expr& b) { return select(condition, a, b); });
}

struct Known {
  Gradient gradient;
  bool can_overflow = false;
  std::size_t readers = 0;
};

Gradient chain_rule(const Expr& node, const std::array<const Known*, 3>& of) {
  const Gradient& of_first = of[0]->gradient;
  const Gradient& of_second = of[1]->gradient;
  switch (node.op()) {
    case Op::select: return chosen(node.operand(0), of_second, of[2]->gradient);
    case Op::min: return chosen(less(node.operand(0), node.operand(1)), of_first, of_second);
    case Op::max: return chosen(less(node.operand(1), node.operand(0)), of_first, of_second);
    default: break;
  }
  const Expr first = of_first.empty() ? Expr() : slope(node, 0);
  const Expr second = of_second.empty() ? Expr() : slope(node, 1);
  // A saturated switch such as 1/(1 + (K/x)^n) is flat where its denominator is infinite, not 0 times infinity.
  const bool saturates = node.op() == Op::divide && of[1]->can_overflow;
  return merged(of_first, of_second, [&](const Expr& a, const Expr& b) {
    const Expr term = second * b;
    return first * a + (saturates ? select(less(abs(term), HUGE_VAL), term, 0) : term);
  });
}

bool can_overflow(Op op, const std::array<const Known*, 3>& of) {
  if (op == Op::divide) return !of[1]->gradient.empty() || of[0]->can_overflow;
  if (op == Op::exp || op == Op::pow || op == Op::cosh) return !of[0]->gradient.empty() || !of[1]->gradient.empty();
  return of[0]->can_overflow || of[1]->can_overflow || of[2]->can_overflow;
}

}  // namespace

std::vector<Gradient> gradients(std::span<const Expr> expressions, const std::function<bool(std::size_t)>& counts) {
  const std::vector<Expr> parts = parts_of(expressions);
  std::unordered_map<NodeId, Known> known;
  Known of_number;
  const auto entry = [&](const Expr& part) -> Known& { return part.is_number() ? of_number : known[part.id()]; };

  for (const Expr& expression : expressions) ++entry(expression).readers;
  for (const Expr& part : parts) {
    for (std::size_t i = 0; i < arity(part.op()); ++i) ++entry(part.operand(i)).readers;
  }
  for (const Expr& part : parts) {
    if (part.op() == Op::variable) {
      if (counts(part.index())) entry(part).gradient = {{part.index(), 1}};
      continue;
    }
    std::array<const Known*, 3> of{&of_number, &of_number, &of_number};
    for (std::size_t i = 0; i < arity(part.op()); ++i) of[i] = &entry(part.operand(i));
    entry(part).gradient = chain_rule(part, of);
    entry(part).can_overflow = can_overflow(part.op(), of);
    // Keeping the gradient of every partial sum would take memory quadratic in the number of terms.
    for (std::size_t i = 0; i < arity(part.op()); ++i) {
      if (Known& operand = entry(part.operand(i)); --operand.readers == 0) operand.gradient = Gradient();
    }
  }

  std::vector<Gradient> result;
  result.reserve(expressions.size());
  for (const Expr& expression : expressions) result.push_back(entry(expression).gradient);
  return result;
}

Expr derivative(const Expr& expression, std::size_t variable) {
  const Gradient gradient = gradients({&expression, 1}, [&](std::size_t other) { return other == variable; }).front();
  return gradient.empty() ? Expr() : gradient.front().value;
}

}  // namespace propsynth::expr
