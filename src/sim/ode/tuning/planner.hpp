#pragma once

#include <functional>
#include <utility>

#include "levels.hpp"
#include "sim/ode/simulator.hpp"

namespace propsynth::sim {

struct TunedSettings {
  SolverSettings exact;
  SolverSettings rough;   ///< Good enough to fit bounds to, which are then certified on the other.
  SolverSettings strict;  ///< For close calls.
  Watched served;         ///< What they are accurate for.
  std::size_t steps = 0;  ///< That a pilot took under the exact one.
};

/// Chooses steppers and tolerances.
class Planner {
 public:
  Planner(const CompiledModel& compiled, const Population& population, const Protocol& setup);

  /// For single runs, where time hardly matters: the stiff stepper, with tolerances that follow the initial values.
  /// Relative accuracy is kept down to `depth` times a variable's scale.
  [[nodiscard]] SolverSettings careful(double horizon, double depth = 1e-4) const;

  /// For models that no pilot can stand for, many of which are hopeless and should fail soon.
  [[nodiscard]] SolverSettings for_trials(const Watched& watched) const;

  /// The plan with tolerances for the levels that are watched, whose columns it sizes by running the nominal sample.
  [[nodiscard]] SolverSettings for_levels(SolverSettings settings, const Watched& watched) const;
  /// The same for known sizes. Tolerances that the user gave stay as they are.
  [[nodiscard]] SolverSettings for_levels(SolverSettings settings, const Levels& levels, double accuracy) const;

  /// Lowers absolute tolerances for the small values that the model itself gives a meaning to.
  void keep_decisive(std::vector<double>& atol, double rtol) const;

  /// Calls `attempt` with a plan and then, if that shows the absolute tolerances to be wrong for some variable, with
  /// a better one. `keep` is called after each attempt that is the best so far. Returns the best plan.
  SolverSettings refine(SolverSettings settings, const std::function<SolverStats(const SolverSettings&)>& attempt,
                        const std::function<void()>& keep) const;

  /// For many samples: the cheapest steppers and tolerances with which a few pilots match their careful run, in what
  /// is watched. Throws AnalysisError if no pilot reaches the horizon within the step limit.
  [[nodiscard]] TunedSettings economical(const Watched& watched) const;

 private:
  const CompiledModel* compiled_;
  const Population* population_;
  std::optional<double> rtol_;
  std::optional<double> atol_;
  std::map<std::size_t, double> decisive_;  ///< See `decisive_sizes`.
};

}  // namespace propsynth::sim
