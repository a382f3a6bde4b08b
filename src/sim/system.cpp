#include "system.hpp"

#include "floors.hpp"
#include "lowering.hpp"
#include "switches.hpp"

namespace propsynth::sim {

std::vector<std::optional<std::size_t>> System::state_numbers() const {
  std::vector<std::optional<std::size_t>> numbers(invariant.size());
  for (std::size_t i = 0; i < states.size(); ++i) numbers[states[i].value] = i;
  return numbers;
}

std::vector<Expr> System::dynamics() const {
  std::vector<Expr> roots;
  roots.reserve(states.size() + switches.size());
  for (const State& state : states) roots.push_back(state.rate);
  for (const Switch& which : switches) roots.push_back(which.guard);
  return roots;
}

System make_system(const model::Model& model, const std::set<std::size_t>& adjustable) {
  System system = lower(model, adjustable);
  hold_switches(system);
  add_time_probes(system);
  mark_saturating(system);

  std::vector<Expr> rates;
  rates.reserve(system.states.size());
  for (const State& state : system.states) rates.push_back(state.rate);
  const auto numbers = system.state_numbers();
  system.jacobian = expr::gradients(rates, [&](Slot slot) { return slot == slot::time || numbers[slot]; });
  return system;
}

}  // namespace propsynth::sim
