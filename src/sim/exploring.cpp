#include "exploring.hpp"

namespace propsynth::sim {

Path explore(const CompiledModel& compiled, const Population& population, const Planner& planner,
             const Exploration& exploration) {
  constexpr double exploring_rtol = 1e-6;
  const Columns columns(compiled, exploration.columns);
  Plan plan = planner.careful(exploration.horizon);
  plan.rtol = std::max(plan.rtol, exploring_rtol);
  plan.first_step = 1e-9 * std::min(exploration.horizon, 1.0);
  plan.most_steps = std::min(plan.most_steps, exploration.most_steps);
  // Even a model at rest is looked at in every decade of time.
  plan.stride = 0.25;

  Path latest;
  Path best;
  const auto attempt = [&](const Plan& tried) {
    latest = {};
    Integrator integrator(compiled, population, tried);
    ActionLog actions(compiled, exploration.columns, integrator.memory());
    PathWatcher watcher(columns, integrator.memory(), actions, latest);
    const auto rewind = [&] { latest = {.curves = std::vector<std::vector<double>>(columns.count)}; };
    Outcome outcome =
        integrator.run({exploration.purpose, exploration.sample, 1}, exploration.horizon, watcher, rewind)[0];
    latest.end = outcome.end == Outcome::End::horizon      ? Path::End::horizon
                 : outcome.end == Outcome::End::step_limit ? Path::End::step_limit
                                                           : Path::End::failure;
    latest.failure = outcome.failure;
    latest.step_cost = tried.stepper->cost;
    actions.finish(latest);
    // Here the step limit is a budget that the caller expects to spend.
    if (outcome.end == Outcome::End::step_limit) outcome.end = Outcome::End::horizon;
    Effort effort;
    effort.add(outcome, compiled.system, integrator.memory(), 0);
    if (!best.times.empty() && (latest.times.empty() || latest.times.back() < 0.1 * best.times.back()))
      effort.finished = 0;
    return effort;
  };
  planner.refine(plan, attempt, [&] { std::swap(best, latest); });
  return best;
}

}  // namespace propsynth::sim
