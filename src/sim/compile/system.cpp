#include "system.hpp"

#include "lowering.hpp"
#include "sim/ode/steppers/floors.hpp"
#include "switches.hpp"

namespace propsynth::sim {

std::vector<std::optional<std::size_t>> System::state_numbers() const {
  std::vector<std::optional<std::size_t>> numbers(invariant.size());
  for (std::size_t i = 0; i < states.size(); ++i) numbers[states[i].value] = i;
  return numbers;
}

std::vector<std::size_t> System::states_in_past(const Expr& expression) const {
  const auto numbers = state_numbers();
  std::vector<std::size_t> found;
  for (const Expr& part : expr::parts_of({&expression, 1})) {
    if (part.op() != expr::Op::past) continue;
    if (const auto& number = numbers[static_cast<Slot>(part.operand(0).number())]) found.push_back(*number);
  }
  return found;
}

std::vector<std::vector<std::size_t>> System::assignment_inputs() const {
  const auto numbers = state_numbers();
  std::vector<std::vector<std::size_t>> inputs(states.size());
  for (const model::Event& event : events) {
    for (const model::Assignment& assignment : event.assignments) {
      const auto& stored = storage[assignment.target];
      const auto target = stored ? numbers[stored->value] : std::nullopt;
      if (!target) continue;
      for (const Slot slot : expr::variables_in(assignment.value)) {
        if (const auto& number = numbers[slot]) inputs[*target].push_back(*number);
      }
    }
  }
  return inputs;
}

std::vector<Expr> System::dynamics() const {
  std::vector<Expr> roots;
  roots.reserve(states.size() + switches.size());
  for (const State& state : states) roots.push_back(state.rate);
  for (const Switch& which : switches) roots.push_back(which.root_function);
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
