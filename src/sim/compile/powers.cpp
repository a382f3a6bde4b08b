#include "powers.hpp"

namespace propsynth::sim {

using expr::Expr;
using expr::Op;

namespace {

bool can_turn_negative(const Expr& part) {
  for (std::size_t i = 0; i < arity(part.op()); ++i) {
    if (part.operand(i).is_number() && part.operand(i).number() < 0) return true;
  }
  switch (part.op()) {
    case Op::negate:
    case Op::subtract:
    case Op::log:
    case Op::log10:
    case Op::sin:
    case Op::cos:
    case Op::tan: return true;
    default: return false;
  }
}

}  // namespace

SafePowers::SafePowers(const SlotTest& is_state, const SlotTest& is_signed)
    : reads_state_(expr::dependence_on(is_state)), has_sign_([is_signed](const Expr& part) {
        return part.op() == Op::variable ? is_signed(part.index()) : can_turn_negative(part);
      }) {}

Expr SafePowers::operator()(const Expr& base, const Expr& exponent) {
  if (!reads_state_(base) || has_sign_(base)) return pow(base, exponent);
  return pow(select(equal(apply(Op::floor, exponent), exponent), base, max(0, base)), exponent);
}

}  // namespace propsynth::sim
