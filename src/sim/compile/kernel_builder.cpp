#include "kernel_builder.hpp"

#include <cmath>

#include "dense_output.hpp"

namespace propsynth::sim {

using expr::Op;

std::vector<Expr> KernelBuilder::current_state() {
  std::vector<Expr> values;
  values.reserve(system_->states.size());
  for (const State& state : system_->states) values.push_back(at(state.value));
  return values;
}

std::vector<Expr> KernelBuilder::state_at(const Expr& time) {
  const Expr fraction = (time - at(slot::time)) / at(slot::step);
  std::vector<Expr> values;
  values.reserve(system_->states.size());
  for (const State& state : system_->states) {
    const DenseOutput<Expr> dense{at(state.dense(0)), at(state.dense(1)), at(state.dense(2))};
    values.push_back(interpolate(at(state.value), at(state.end()), dense, fraction));
  }
  return values;
}

Expr KernelBuilder::read(Slot slot, const Expr& time, const std::vector<Expr>& state) {
  if (const auto& number = state_numbers_[slot]) return state[*number];
  return slot == slot::time ? time : at(slot);
}

expr::Rewriter KernelBuilder::reader(const Expr& time, std::vector<Expr> state) {
  return expr::substitution([this, time, state = std::move(state)](Slot slot) { return read(slot, time, state); });
}

expr::Rewriter KernelBuilder::fast_reader(const Expr& time, std::vector<Expr> state) {
  return expr::Rewriter([this, time, state = std::move(state)](const Expr& original, const expr::Operands& operands) {
    const Op op = original.op();
    const Expr& a = operands[0];
    const Expr& b = operands[1];
    if (op == Op::variable) return read(original.index(), time, state);
    if (op == Op::divide && moves_(original.operand(0)) && !moves_(original.operand(1))) return a * (1 / b);
    if (op == Op::pow && b.is_number() && b.number() != std::floor(b.number()) && moves_(original)) {
      return apply(Op::exp, b * apply(Op::log, a));
    }
    return apply(op, operands);
  });
}

expr::Kernel KernelBuilder::fast_kernel() const {
  const auto invariant = [&](Slot slot) { return slot < system_->invariant.size() && system_->invariant[slot]; };
  return {stores_, {.invariant = invariant, .backend = backend_}};
}

expr::Kernel KernelBuilder::exact_kernel() const { return {stores_, {.fuse = false, .backend = backend_}}; }

}  // namespace propsynth::sim
