#pragma once

#include <span>

#include "sim/compile/kernel_builder.hpp"

namespace propsynth::sim {

struct StepError {
  Expr error;   ///< See `slot::error`.
  Expr growth;  ///< See `slot::growth`.
};

inline StepError step_error(KernelBuilder& builder, const System& system, std::span<const Expr> ends,
                            std::span<const Expr> errors) {
  constexpr double least_squared_error = 1e-40;  // An exact step must not divide by zero.
  constexpr double safety = 0.85;  // The next step aims a little short of the tolerance, so that few are rejected.
  Expr sum;
  for (std::size_t i = 0; i < errors.size(); ++i) {
    if (errors[i].is(0)) continue;
    const State& state = system.states[i];
    const Expr size = max(abs(builder.at(state.value)), abs(ends[i]));
    const Expr scaled = errors[i] / (builder.at(state.atol()) + builder.at(slot::rtol) * size);
    sum += scaled * scaled;
  }
  const Expr squared = sum * (1.0 / static_cast<double>(std::max<std::size_t>(errors.size(), 1))) + least_squared_error;
  // error^(-3/16) from square roots is close to the ideal error^(-1/5), and far cheaper.
  const Expr eighth = sqrt(sqrt(sqrt(squared)));
  return {squared, safety * sqrt(sqrt(eighth)) / eighth};
}

/// Records all that the integrator reads to accept or reject a step.
inline void record_control(KernelBuilder& builder, const System& system, std::span<const Expr> ends,
                           std::span<const Expr> errors) {
  const StepError verdict = step_error(builder, system, ends, errors);
  builder.store(slot::error, verdict.error);
  builder.store(slot::growth, verdict.growth);
  Expr lowest;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    if (system.states[i].saturates) lowest = min(ends[i], lowest);
  }
  builder.store(slot::lowest, lowest);
}

/// A stiff or algebraic variable can be exact at both ends of a step and wrong between them, so the highest term of
/// its dense output counts toward its error.
inline Expr with_interpolation_error(const Expr& error, const Expr& highest_term) {
  constexpr double weight = 1e-3;
  return abs(error) + weight * abs(highest_term);
}

}  // namespace propsynth::sim
