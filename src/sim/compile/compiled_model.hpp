#pragma once

#include <mutex>
#include <optional>

#include "events.hpp"
#include "sim/ode/algebra/equations.hpp"
#include "sim/ode/steppers/stepper.hpp"
#include "sim/ode/tuning/amplification.hpp"

namespace propsynth::sim {

/// Made when first asked for, on whichever thread asks.
template <class Value>
class Lazy {
 public:
  explicit Lazy(std::function<Value()> make) : make_(std::move(make)) {}

  const Value& operator*() const {
    std::call_once(once_, [this] { value_ = std::make_unique<Value>(make_()); });
    return *value_;
  }

 private:
  std::function<Value()> make_;
  mutable std::once_flag once_;
  mutable std::unique_ptr<Value> value_;
};

/// Everything about a model that all samples, setups and threads share.
struct CompiledModel {
  CompiledModel(model::Model source, const std::set<std::size_t>& adjustable, expr::Backend chosen);
  CompiledModel(const CompiledModel&) = delete;
  CompiledModel& operator=(const CompiledModel&) = delete;

  [[nodiscard]] expr::Memory make_memory() const { return {system.invariant.size(), backend.lanes}; }

  model::Model model;
  expr::Backend backend;
  System system;
  bool has_algebraic_states;
  Slot start_values;     ///< The first of one slot per quantity.
  Slot lag_values;       ///< The first of one slot per lag.
  Slot coupling_values;  ///< The first of those that `couplings` writes.

  expr::Kernel start;    ///< From the `given` and `factor` slots to the state at time 0.
  expr::Kernel advance;  ///< Moves lanes to the end of their step.
  expr::Kernel land;     ///< Moves lanes to `slot::query`.
  expr::Kernel lags;
  expr::Kernel crossings;
  EventProgram events;

  Lazy<Equations> equations;
  Lazy<Couplings> couplings;
  Lazy<expr::Kernel> floors;
  Lazy<Stepper> stiff;
  Lazy<Stepper> nonstiff;
  Lazy<Stepper> pivoted;
};

}  // namespace propsynth::sim
