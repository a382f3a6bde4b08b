#pragma once

#include <functional>
#include <utility>

#include "simulator.hpp"

namespace propsynth::sim {

/// Chooses steppers and tolerances.
class Planner {
 public:
  Planner(const CompiledModel& compiled, const Population& population, const Setup& setup);

  /// For single runs, where time hardly matters: the stiff stepper, with tolerances that follow the initial values.
  /// Relative accuracy is kept down to `depth` times a variable's scale.
  [[nodiscard]] Plan careful(double horizon, double depth = 1e-4) const;

  /// Calls `attempt` with a plan and then, if that shows the absolute tolerances to be wrong for some variable, with
  /// a better one. `keep` is called after each attempt that is the best so far. Returns the best plan.
  Plan refine(Plan plan, const std::function<Effort(const Plan&)>& attempt, const std::function<void()>& keep) const;

  /// For many samples: the cheapest stepper and tolerance with which a few pilots match their careful run,
  /// as seen on each of the horizons.
  /// Throws AnalysisError if no pilot reaches the horizon within the step limit.
  [[nodiscard]] Plan economical(const std::set<double>& horizons) const;

 private:
  const CompiledModel* compiled_;
  const Population* population_;
  std::optional<double> rtol_;
  std::optional<double> atol_;
};

}  // namespace propsynth::sim
