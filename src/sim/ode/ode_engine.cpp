#include "ode_engine.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <mutex>

#include "sim/batches.hpp"
#include "sim/ode/tuning/thresholds.hpp"

namespace propsynth::sim {
namespace {

/// A population that all but dies out and grows back carries the error of its lowest point into the next peak.
constexpr double nominal_depth = 1e-6;
/// No pilot tells how many steps a row will take, so batches are sized for a usual number.
constexpr std::size_t steps_of_a_trial = 100;

RequiredLevels required_levels(const CompiledModel& compiled, const Population& population,
                               std::span<const View> views) {
  RequiredLevels watched;
  for (const View& view : views) {
    auto& columns = watched[view.times.back()];
    for (const std::string& column : view.columns) {
      double& level = columns.try_emplace(column, HUGE_VAL).first->second;
      if (const auto given = view.finest_levels.find(column); given != view.finest_levels.end())
        level = std::min(level, given->second);
      for (const std::string& state : magnified_states(compiled, population, column)) columns[state] = 0;
    }
  }
  return watched;
}

/// Whether settings that serve `known` will do: their pilots saw each column to the same horizon, and at as fine a
/// level.
bool covers(const RequiredLevels& known, const RequiredLevels& wanted) {
  return std::ranges::all_of(wanted, [&](const auto& view) {
    const auto seen = known.find(view.first);
    return seen != known.end() && std::ranges::all_of(view.second, [&](const auto& column) {
             const auto served = seen->second.find(column.first);
             return served != seen->second.end() && served->second <= column.second;
           });
  });
}

}  // namespace

OdeEngine::OdeEngine(std::shared_ptr<const CompiledExperiment> experiment, const Protocol& setup)
    : ModelEngine(std::move(experiment), setup) {
  traits_.negligible = population_.negligible();
}

const TunedSettings& OdeEngine::tuned_for(const RequiredLevels& watched) const {
  const std::lock_guard lock(tuned_mutex_);
  const auto known =
      std::ranges::find_if(tuned_, [&](const TunedSettings& tuned) { return covers(tuned.served, watched); });
  return known != tuned_.end() ? *known : tuned_.emplace_back(planner_.tune_on_pilots(watched));
}

std::unique_ptr<Sampler> OdeEngine::sampler(const std::vector<View>& views, Accuracy accuracy) const {
  const auto compiled_views = std::make_shared<const std::vector<CompiledView>>(compile_views(compiled_, views));
  const RequiredLevels watched = required_levels(compiled_, population_, views);
  const auto with_settings = [&](const SolverSettings& settings, std::size_t steps) {
    const auto make_filler = [this, compiled_views, settings]() -> Filler {
      const auto simulator = std::make_shared<Simulator>(compiled_, population_, settings, *compiled_views);
      return [simulator, compiled_views](const Samples& samples, Batch& batch) { simulator->run(samples, batch); };
    };
    return batch_sampler(views, make_filler, steps);
  };
  if (accuracy == Accuracy::search) return with_settings(planner_.for_search(watched), steps_of_a_trial);
  if (accuracy != Accuracy::single) {
    const TunedSettings& tuned = tuned_for(watched);
    return with_settings(accuracy == Accuracy::strict  ? tuned.strict
                         : accuracy == Accuracy::rough ? tuned.rough
                                                       : tuned.exact,
                         tuned.steps);
  }

  // A single run shows for itself whether its tolerances suit it, and is repeated if not.
  const SolverSettings first = planner_.for_levels(planner_.careful(watched.rbegin()->first, nominal_depth), watched);
  const Filler fill = [this, compiled_views, first](const Samples& samples, Batch& best) {
    Batch latest;
    const auto attempt = [&](const SolverSettings& settings) {
      return Simulator(compiled_, population_, settings, *compiled_views).run(samples, latest);
    };
    planner_.refine(first, attempt, [&] { std::swap(best, latest); });
  };
  return batch_sampler(views, [fill] { return Filler(fill); });
}

}  // namespace propsynth::sim
