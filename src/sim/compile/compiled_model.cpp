#include "compiled_model.hpp"

#include <algorithm>

#include "kernel_builder.hpp"
#include "sim/ode/crossings.hpp"
#include "sim/ode/steppers/floors.hpp"
#include "sim/ode/steppers/pivoted_stepper.hpp"

namespace propsynth::sim {
namespace {

expr::Kernel start_kernel(const System& system, Slot start_values, expr::Backend backend) {
  KernelBuilder builder(system, backend);
  expr::Rewriter read = builder.reader();
  for (const auto& [slot, value] : system.start) builder.store(slot, read(value));
  for (std::size_t q = 0; q < system.start_values.size(); ++q)
    builder.store(start_values + q, read(system.start_values[q]));
  for (const State& state : system.states) builder.store(state.peak(), 0);
  builder.store(slot::time, 0);
  return builder.exact_kernel();
}

expr::Kernel move_kernel(const System& system, expr::Backend backend, bool to_end) {
  KernelBuilder builder(system, backend);
  const std::vector<Expr> within = to_end ? std::vector<Expr>() : builder.state_at(builder.at(slot::query));
  for (std::size_t i = 0; i < system.states.size(); ++i) {
    const State& state = system.states[i];
    const Expr value = builder.at(state.value);
    builder.store(state.peak(), max(abs(value), builder.at(state.peak())));
    builder.store(state.value, select(builder.at(slot::move), to_end ? builder.at(state.end()) : within[i], value));
  }
  return builder.exact_kernel();
}

expr::Kernel lag_kernel(const System& system, Slot first, expr::Backend backend) {
  KernelBuilder builder(system, backend);
  expr::Rewriter read = builder.reader();
  for (const Expr& lag : system.lags) builder.store(first++, read(lag));
  return builder.exact_kernel();
}

}  // namespace

CompiledModel::CompiledModel(model::Model source, const std::set<std::size_t>& adjustable, expr::Backend chosen)
    : model(std::move(source)),
      backend(chosen),
      system(make_system(model, adjustable)),
      has_algebraic_states(std::ranges::any_of(system.states, &State::algebraic)),
      start_values(system.take_slots(model.quantities.size())),
      lag_values(system.take_slots(system.lags.size())),
      coupling_values(system.take_slots(Couplings::slots(system))),
      start(start_kernel(system, start_values, backend)),
      advance(move_kernel(system, backend, true)),
      land(system.switches.empty() ? expr::Kernel() : move_kernel(system, backend, false)),
      lags(lag_kernel(system, lag_values, backend)),
      crossings(system.switches.empty() ? expr::Kernel() : CrossingFinder::compile(system, backend)),
      events(system, backend),
      equations([this] { return Equations(system, backend); }),
      couplings([this] { return Couplings(system, coupling_values, backend); }),
      floors([this] { return floor_kernel(system, backend); }),
      stiff([this] { return stiff_stepper(system, backend); }),
      nonstiff([this] { return explicit_stepper(system, backend); }),
      pivoted([this] { return pivoted_stepper(*equations, backend); }) {}

}  // namespace propsynth::sim
