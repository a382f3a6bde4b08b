#pragma once

#include "sim/ode/steppers/stepper.hpp"

namespace propsynth::sim {

/// Finds where, within a step, a switch first flips.
class CrossingFinder {
 public:
  /// Writes `slot::crossed`, `slot::turned` and `slot::root`.
  static expr::Kernel compile(const System& system, expr::Backend backend);

  CrossingFinder(const expr::Kernel& kernel, expr::Memory& memory) : memory_(&memory), watch_(kernel, memory) {}

  /// Returns the lanes in which a switch flips by `until`, and moves their `until` back to the first number at which it
  /// has. So `time >= 10` flips at exactly 10.
  Lanes find(Lanes stepped, expr::Pack& until);

 private:
  Lanes look(Lanes among, const expr::Pack& times);
  void narrow(Lanes among, expr::Pack& high);

  expr::Memory* memory_;
  expr::Frame watch_;
};

}  // namespace propsynth::sim
