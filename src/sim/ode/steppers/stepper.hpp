#pragma once

#include <functional>
#include <memory>

#include "sim/compile/system.hpp"

namespace propsynth::sim {

/// A set of lanes, one bit each.
using Lanes = unsigned;

inline bool has(Lanes set, std::size_t lane) { return (set >> lane & 1U) != 0; }

/// Tries a step in some lanes of a memory. Writes each state's end and dense output, and the step's error and growth.
class Step {
 public:
  virtual ~Step() = default;
  /// Called whenever new samples have started.
  virtual void prepare() = 0;
  virtual void operator()(Lanes active) = 0;
};

struct Stepper {
  std::function<std::unique_ptr<Step>(expr::Memory&)> bind;
  std::size_t cost = 0;  ///< Instructions per step, roughly.
};

/// Odeint's Dormand-Prince, for systems that are neither stiff nor algebraic.
Stepper explicit_stepper(const System& system, expr::Backend backend);

/// Rodas5P, with the Jacobian, its factors and all the stages in one straight-line program.
Stepper stiff_stepper(const System& system, expr::Backend backend);

}  // namespace propsynth::sim
