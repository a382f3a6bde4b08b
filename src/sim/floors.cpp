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
  Recording recording(system, backend);
  std::vector<Expr> raised;
  raised.reserve(system.states.size());
  // All are raised, since a state takes those that feed it below zero with it.
  const Expr is_suspect = less(recording.at(slot::lowest), 0);
  for (const State& state : system.states) {
    const Expr end = recording.at(state.end());
    const Expr started_above = less(-recording.at(state.atol()), recording.at(state.value));
    raised.push_back(state.algebraic || state.is_probe ? end : select(is_suspect * started_above, max(0, end), end));
  }
  expr::Rewriter read = recording.fast_reader(recording.at(slot::time) + recording.at(slot::step), raised);
  std::vector<Expr> undershoots(raised.size());
  for (std::size_t i = 0; i < raised.size(); ++i) {
    const State& state = system.states[i];
    if (state.algebraic || state.is_probe) continue;
    const Expr end = recording.at(state.end());
    // Noise in the other states can make the rate at zero a hair negative, which must not excuse a plunge.
    const Expr deepest = 2 * recording.at(slot::step) * min(0, read(state.rate));
    const Expr kept = select(less(end, raised[i]), max(deepest, end), end);
    undershoots[i] = kept - end;
    recording.store(state.end(), kept);
  }
  const Verdict verdict = judge_step(recording, system, raised, undershoots);
  const Expr is_worse = less(recording.at(slot::error), verdict.error);
  recording.store(slot::error, select(is_worse, verdict.error, recording.at(slot::error)));
  recording.store(slot::growth, select(is_worse, verdict.growth, recording.at(slot::growth)));
  return recording.fast_kernel();
}

}  // namespace propsynth::sim
