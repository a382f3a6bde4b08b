#include "exploring.hpp"

namespace propsynth::sim {

Path explore(const CompiledModel& compiled, const Population& population, const Planner& planner,
             const Exploration& exploration) {
  constexpr double exploring_rtol = 1e-6;    // Time scales need less accuracy than a single run gets.
  constexpr double first_step_share = 1e-9;  // The first step is tiny, since the fastest time scale is not yet known.
  constexpr double most_step_share = 0.25;   // Even a model at rest is looked at in every decade of time.
  // A second attempt has failed if it covers less than this share of the first's time.
  constexpr double least_progress = 0.1;
  const Columns columns(compiled, exploration.columns);
  SolverSettings settings = planner.careful(exploration.horizon);
  settings.rtol = std::max(settings.rtol, exploring_rtol);
  settings.first_step = first_step_share * std::min(exploration.horizon, 1.0);
  settings.most_steps = std::min(settings.most_steps, exploration.most_steps);
  settings.stride = most_step_share;

  Path latest;
  Path best;
  const auto attempt = [&](const SolverSettings& tried) {
    latest = {};
    Integrator integrator(compiled, population, tried);
    ActionLog actions(compiled, exploration.columns, integrator.memory());
    PathWatcher watcher(columns, integrator.memory(), actions, latest);
    const auto rewind = [&] { latest = {.curves = std::vector<std::vector<double>>(columns.count)}; };
    SampleResult outcome =
        integrator.run({exploration.purpose, exploration.sample, 1}, exploration.horizon, watcher, rewind)[0];
    latest.end = outcome.end == SampleResult::End::horizon      ? Path::End::horizon
                 : outcome.end == SampleResult::End::step_limit ? Path::End::step_limit
                                                                : Path::End::failure;
    latest.failure = outcome.failure;
    latest.step_cost = tried.stepper->cost;
    actions.finish(latest);
    // Here the step limit is a budget that the caller expects to spend.
    if (outcome.end == SampleResult::End::step_limit) outcome.end = SampleResult::End::horizon;
    SolverStats stats;
    stats.add(outcome, compiled.system, integrator.memory(), 0);
    if (!best.times.empty() && (latest.times.empty() || latest.times.back() < least_progress * best.times.back()))
      stats.finished = 0;
    return stats;
  };
  planner.refine(settings, attempt, [&] { std::swap(best, latest); });
  return best;
}

}  // namespace propsynth::sim
