#include "floors.hpp"

#include "step_control.hpp"

namespace propsynth::sim {

using expr::Op;

void mark_saturating(System& system) {
  std::vector<Expr> divisors;
  for (const Expr& part : expr::parts_of(system.dynamics())) {
    if (part.op() == Op::divide) divisors.push_back(part.operand(1));
  }
  const auto numbers = system.state_numbers();
  for (const Slot slot : expr::variables_in(divisors)) {
    if (const auto& number = numbers[slot]) system.states[*number].saturates = !system.states[*number].algebraic;
  }
}

expr::Kernel floor_kernel(const System& system, expr::Backend backend) {
  KernelBuilder builder(system, backend);
  std::vector<Expr> raised;
  raised.reserve(system.states.size());
  // All states are raised to zero, since one that goes below it takes those that feed it along.
  const Expr any_below_zero = less(builder.at(slot::lowest), 0);
  for (const State& state : system.states) {
    const Expr end = builder.at(state.end());
    const Expr started_above = less(-builder.at(state.atol()), builder.at(state.value));
    raised.push_back(state.algebraic || state.is_probe ? end
                                                       : select(any_below_zero * started_above, max(0, end), end));
  }
  expr::Rewriter read = builder.fast_reader(builder.at(slot::time) + builder.at(slot::step), raised);
  std::vector<Expr> undershoots(raised.size());
  for (std::size_t i = 0; i < raised.size(); ++i) {
    const State& state = system.states[i];
    if (state.algebraic || state.is_probe) continue;
    const Expr end = builder.at(state.end());
    // Noise in the other states can make the rate at zero slightly negative, which must not excuse a deep fall.
    const Expr deepest = 2 * builder.at(slot::step) * min(0, read(state.rate));
    const Expr kept = select(less(end, raised[i]), max(deepest, end), end);
    undershoots[i] = kept - end;
    builder.store(state.end(), kept);
  }
  const StepError verdict = step_error(builder, system, raised, undershoots);
  const Expr is_worse = less(builder.at(slot::error), verdict.error);
  builder.store(slot::error, select(is_worse, verdict.error, builder.at(slot::error)));
  builder.store(slot::growth, select(is_worse, verdict.growth, builder.at(slot::growth)));
  return builder.fast_kernel();
}

}  // namespace propsynth::sim
