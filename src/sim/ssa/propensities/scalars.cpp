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

Interval Scalars::enclose(Piece piece, const double* registers, Register variable, Interval span,
                          std::span<Interval> scratch) const {
  const auto code = std::span(code_).subspan(piece.begin, piece.end - piece.begin);
  scratch[piece.result] = {registers[piece.result], registers[piece.result]};
  for (const Instruction& next : code) {
    for (const Register operand : next.operands) scratch[operand] = {registers[operand], registers[operand]};
  }
  scratch[variable] = span;
  for (const auto& [op, result, operands] : code) {
    const auto [a, b, c] = operands;
    scratch[result] = op == expr::Op::multiply && a == b ? enclose_square(scratch[a])
                                                         : sim::enclose(op, scratch[a], scratch[b], scratch[c]);
  }
  return scratch[piece.result];
}

}  // namespace propsynth::sim
