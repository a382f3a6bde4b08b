#pragma once

#include <functional>
#include <utility>

#include "levels.hpp"
#include "sim/ode/simulator.hpp"

namespace propsynth::sim {

struct TunedSettings {
  SolverSettings exact;
  SolverSettings rough;   ///< Good enough to fit bounds to, which are then certified on `exact`.
  SolverSettings strict;  ///< For a formula whose margin is too small to trust `exact`.
  RequiredLevels served;  ///< The columns and levels for which these settings are accurate.
  std::size_t steps = 0;  ///< How many steps a pilot took under `exact`.
};

/// The usual absolute tolerances keep relative accuracy down to this share of a variable's scale.
inline constexpr double careful_depth = 1e-4;

/// Chooses steppers and tolerances.
class Planner {
 public:
  Planner(const CompiledModel& compiled, const Population& population, const Protocol& setup);

  /// For single runs, where time hardly matters: the stiff stepper, with tolerances that follow the initial values.
  /// Relative accuracy is kept down to `depth` times a variable's scale.
  [[nodiscard]] SolverSettings careful(double horizon, double depth = careful_depth) const;

  /// Calibration trials differ too much for pilots to represent them, and many are hopeless and should fail soon.
  [[nodiscard]] SolverSettings for_search(const RequiredLevels& watched) const;

  /// Tightens the settings for the levels that are watched. It runs the nominal sample to size their columns.
  [[nodiscard]] SolverSettings for_levels(SolverSettings settings, const RequiredLevels& watched) const;
  /// Does the same for known sizes. Tolerances that the user gave stay as they are.
  [[nodiscard]] SolverSettings for_levels(SolverSettings settings, const Levels& levels, double accuracy) const;

  /// Lowers absolute tolerances for the small values that the model itself gives a meaning to.
  void tighten_for_thresholds(std::vector<double>& atol, double rtol) const;

  /// Calls `attempt` with the settings and then, if that shows an absolute tolerance to be wrong, with better ones.
  /// `keep` is called after each attempt that is the best so far. Returns the best settings.
  SolverSettings refine(SolverSettings settings, const std::function<SolverStats(const SolverSettings&)>& attempt,
                        const std::function<void()>& keep) const;

  /// For many samples: the cheapest steppers and tolerances with which a few pilots match their careful run, in what
  /// is watched. Throws AnalysisError if no pilot reaches the horizon within the step limit.
  [[nodiscard]] TunedSettings tune_on_pilots(const RequiredLevels& watched) const;

 private:
  const CompiledModel* compiled_;
  const Population* population_;
  std::optional<double> rtol_;
  std::optional<double> atol_;
  std::map<std::size_t, double> threshold_sizes_;  ///< See `threshold_sizes`.
};

}  // namespace propsynth::sim
