#pragma once

#include <span>
#include <vector>

#include "propsynth/model/trajectories.hpp"
#include "sim/ode/output/watchers.hpp"

namespace propsynth::sim {

/// What a run showed about how well its settings suit the model.
struct SolverStats {
  std::size_t steps = 0;  ///< The most that a sample took, of those that did not run out.
  double first_step = 0;
  std::size_t finished = 0;
  std::size_t out_of_steps = 0;
  std::vector<double> peaks;  ///< By state: the largest magnitude reached.
  Lowered lowered;            ///< The lowest that any sample needed.

  void add(const SampleResult& outcome, const System& system, const expr::Memory& memory, std::size_t lane);
  /// Spares later samples the runs that it took to find these tolerances.
  void tighten(std::vector<double>& atol) const;
};

/// A step limit that ends a hopeless run within seconds, and is the same on every machine.
std::size_t step_limit(const Stepper& stepper);

/// Observes samples at fixed times, on one thread. A sample that its settings cannot finish is tried again on the stiff
/// stepper, and then with pivoting.
class Simulator {
 public:
  Simulator(const CompiledModel& compiled, const Population& population, SolverSettings settings,
            std::span<const CompiledView> views);

  /// Reuses the memory of `out`.
  SolverStats run(const Samples& samples, Batch& out);

  /// Makes every failure final.
  void forbid_retries() { retries_ = false; }

 private:
  std::span<SampleResult> run_pack(const Samples& samples, Batch& out, SolverStats& stats);
  Simulator* fallback_for(const SampleResult& outcome);

  const CompiledModel& compiled_;
  const Population& population_;
  SolverSettings settings_;
  std::span<const CompiledView> views_;
  double horizon_ = 0;
  Integrator integrator_;
  ViewsWatcher watcher_;
  bool retries_ = true;
  std::unique_ptr<Simulator> fallback_;
};

}  // namespace propsynth::sim
