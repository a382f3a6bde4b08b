#pragma once

#include <optional>

#include "planner.hpp"

namespace propsynth::sim {

/// The integrator's own work around the kernel takes about this many instructions a step.
inline constexpr std::size_t step_overhead = 300;

inline std::size_t cost_of_step(const Stepper& stepper) { return stepper.cost + step_overhead; }

/// A view for each horizon, whose times cover every time scale.
std::vector<CompiledView> pilot_views(const CompiledModel& compiled, const RequiredLevels& watched);

/// Four samples, run carefully once and then with whichever cheaper settings are tried.
class Pilots {
 public:
  Pilots(const CompiledModel& compiled, const Population& population, const Planner& planner,
         const RequiredLevels& watched);

  struct Candidate {
    SolverSettings settings;
    std::size_t steps;

    [[nodiscard]] std::size_t cost() const { return steps * cost_of_step(*settings.stepper); }
  };

  struct Tuned {
    std::optional<Candidate> exact;
    std::optional<Candidate> rough;
  };

  [[nodiscard]] Candidate careful() const { return {careful_, stats_.steps}; }
  [[nodiscard]] bool all_failed() const { return stats_.finished == 0; }
  [[nodiscard]] const RequiredLevels& served() const { return levels_.served(); }

  /// Runs the pilots under these settings, and gives nothing if fewer finish than in the careful run.
  std::optional<Candidate> measure(SolverSettings settings);
  /// Tightens the tolerance until the pilots are accurate.
  Tuned tune(const Stepper& stepper, std::size_t most_steps);

 private:
  struct Errors;

  void resolve_levels(const Planner& planner);
  SolverStats run(const SolverSettings& settings, bool retries);
  [[nodiscard]] bool is_at_rounding_limit(const Candidate& candidate) const;
  [[nodiscard]] std::vector<double> atol_for(double rtol) const;
  [[nodiscard]] Errors worst_errors() const;

  const CompiledModel& compiled_;
  const Population& population_;
  const Planner& planner_;
  std::vector<CompiledView> views_;
  RequiredLevels watched_;
  Levels levels_;
  SolverSettings careful_;
  SolverStats stats_;
  Batch reference_;
  Batch result_;
};

}  // namespace propsynth::sim
