#pragma once

#include <span>

#include "recording.hpp"

namespace propsynth::sim {

/// Records the judging of a step: its scaled error, and the factor by which the next may grow.
inline void record_control(Recording& recording, const System& system, std::span<const Expr> ends,
                           std::span<const Expr> errors) {
  Expr sum;
  for (std::size_t i = 0; i < errors.size(); ++i) {
    const State& state = system.states[i];
    const Expr size = max(abs(recording.at(state.value)), abs(ends[i]));
    const Expr scaled = errors[i] / (recording.at(state.atol()) + recording.at(slot::rtol) * size);
    sum += scaled * scaled;
  }
  const Expr squared = sum * (1.0 / static_cast<double>(std::max<std::size_t>(errors.size(), 1))) + 1e-40;
  // error^(-3/16) from square roots is close to the ideal error^(-1/5), and far cheaper.
  const Expr eighth = sqrt(sqrt(sqrt(squared)));
  recording.store(slot::error, squared);
  recording.store(slot::growth, 0.85 * sqrt(sqrt(eighth)) / eighth);
}

/// A stiff or algebraic variable can be exact at both ends of a step and wrong between them, so the highest term of
/// its dense output counts toward its error.
inline Expr with_interpolation_error(const Expr& error, const Expr& highest_bend) {
  return abs(error) + 1e-3 * abs(highest_bend);
}

}  // namespace propsynth::sim
