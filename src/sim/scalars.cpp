#include "scalars.hpp"

namespace propsynth::sim {

Scalars::Register Scalars::register_of(const expr::Expr& expression) {
  if (expression.is_number()) return constants_.emplace_back(end_++, expression.number()).first;
  return expression.op() == expr::Op::variable ? expression.index() : registers_.at(expression.id());
}

Scalars::Piece Scalars::add(const expr::Expr& expression) {
  const auto begin = static_cast<std::uint32_t>(code_.size());
  for (const expr::Expr& part : expr::parts_of({&expression, 1})) {
    if (part.op() == expr::Op::variable) continue;
    const auto [known, is_new] = registers_.try_emplace(part.id(), end_);
    if (is_new) ++end_;
    if (!is_new && !moves(part)) continue;
    Instruction next{part.op(), known->second};
    for (std::size_t i = 0; i < arity(part.op()); ++i) next.operands[i] = register_of(part.operand(i));
    (moves(part) ? code_ : prologue_).push_back(next);
  }
  return {begin, static_cast<std::uint32_t>(code_.size()), register_of(expression)};
}

void Scalars::prepare(double* registers) const {
  for (const auto& [where, value] : constants_) registers[where] = value;
  for (const Instruction& next : prologue_) execute(next, registers);
}

}  // namespace propsynth::sim
