#include "planner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "pilots.hpp"
#include "thresholds.hpp"

namespace propsynth::sim {
namespace {

/// Single runs, and the reference run of the pilots, use this tolerance.
constexpr double careful_rtol = 1e-8;
/// A formula takes a value this near a level to be at it.
constexpr double strict_rtol = 1e-10;
/// The first step is a small share of the horizon. The horizon is capped for this purpose, since rejections could not
/// cut down a longer step soon enough.
constexpr double first_step_share = 1e-6;
constexpr double longest_start = 1e12;
/// A tiny initial value must not set the scale of the variables that start at zero any lower than this.
constexpr double least_initial_scale = 1e-30;

double largest_fast_species(const System& system, const Population& population) {
  double largest = 0;
  for (const auto& storage : system.storage) {
    if (storage && !storage->offset.is(0))
      largest = std::max(largest, std::abs(population.nominal_start(storage->value)));
  }
  return largest;
}

}  // namespace

Planner::Planner(const CompiledModel& compiled, const Population& population, const Protocol& setup)
    : compiled_(&compiled),
      population_(&population),
      rtol_(setup.rtol),
      atol_(setup.atol),
      threshold_sizes_(threshold_sizes(compiled.system, population)) {}

void Planner::tighten_for_thresholds(std::vector<double>& atol, double rtol) const {
  for (const auto& [state, size] : threshold_sizes_) atol[state] = atol_.value_or(std::min(atol[state], rtol * size));
}

SolverSettings Planner::careful(double horizon, double depth) const {
  const Stepper& stepper = *compiled_->stiff;
  SolverSettings settings{.stepper = &stepper,
                          .rtol = rtol_.value_or(careful_rtol),
                          .first_step = first_step_share * std::min(horizon, longest_start),
                          .most_steps = step_limit(stepper),
                          .follows_growth = !atol_};
  // A variable that starts at zero is first taken to be as small as the smallest that does not.
  double smallest = HUGE_VAL;
  for (const State& state : compiled_->system.states) {
    settings.atol.push_back(std::abs(population_->nominal_start(state.value)));
    if (settings.atol.back() > 0) smallest = std::min(smallest, settings.atol.back());
  }
  smallest = std::clamp(smallest, least_initial_scale, 1.0);
  for (double& atol : settings.atol)
    atol = atol_.value_or(settings.rtol * depth * (atol > smallest && std::isfinite(atol) ? atol : smallest));
  const double noise = atol_ ? 0 : extent_rounding * largest_fast_species(compiled_->system, *population_);
  for (std::size_t i = 0; i < settings.atol.size(); ++i) {
    if (compiled_->system.states[i].is_extent) settings.atol[i] = std::max(settings.atol[i], noise);
  }
  tighten_for_thresholds(settings.atol, settings.rtol);
  return settings;
}

SolverSettings Planner::for_search(const RequiredLevels& watched) const {
  // Trials are many and often hopeless, so they get looser tolerances and few steps.
  constexpr double trial_rtol = 1e-5;
  constexpr double trial_depth = 1e-3;
  constexpr std::size_t trial_steps = 10'000;
  SolverSettings settings = careful(watched.rbegin()->first, trial_depth);
  const double looser = rtol_ ? 1 : trial_rtol / settings.rtol;
  settings.rtol *= looser;
  for (double& atol : settings.atol) atol *= atol_ ? 1 : looser;
  settings.most_steps = rtol_ ? settings.most_steps : trial_steps;
  return for_levels(std::move(settings), watched);
}

SolverSettings Planner::for_levels(SolverSettings settings, const RequiredLevels& watched) const {
  const auto has_level = [](const auto& view) {
    return std::ranges::any_of(view.second, [](const auto& column) { return std::isfinite(column.second); });
  };
  if (std::ranges::none_of(watched, has_level)) return settings;
  const std::vector<CompiledView> views = pilot_views(*compiled_, watched);
  Batch run;
  const SolverStats stats = Simulator(*compiled_, *population_, settings, views).run({}, run);
  // Every level counts, since these tolerances follow the initial values, and a column may stay far below those.
  // They reach a little below the share of a fine level anyway, so coarser ones change nothing.
  constexpr double level_rtol_factor = 10;
  const double accuracy = std::min(level_error, level_rtol_factor * settings.rtol);
  const SolverSettings finer = for_levels(settings, Levels(*compiled_, watched, run, stats.peaks, 1), accuracy);
  if (finer.has_tolerances_of(settings)) return settings;
  const SolverStats second =
      Simulator(*compiled_, *population_, with_short_step_limit(finer, stats), views).run({}, run);
  return second.finished < stats.finished ? settings : finer;
}

SolverSettings Planner::for_levels(SolverSettings settings, const Levels& levels, double accuracy) const {
  if (!atol_) levels.tighten(settings.atol, accuracy);
  if (!rtol_) settings.rtol = std::min(settings.rtol, levels.rtol());
  return settings;
}

SolverSettings Planner::refine(SolverSettings settings,
                               const std::function<SolverStats(const SolverSettings&)>& attempt,
                               const std::function<void()>& keep) const {
  const SolverStats first = attempt(settings);
  keep();
  if (atol_) return settings;
  first.tighten(settings.atol);

  SolverSettings other = settings;
  if (first.finished == 0) {
    // Rounding noise in a variable that is really zero can be above a tolerance this fine, so the second attempt is
    // looser. Its absolute tolerances are shares of each variable's own peak and of the largest peak.
    constexpr double fallback_rtol = 1e-6;
    constexpr double own_peak_share = 1e-10;
    constexpr double largest_peak_share = 1e-15;
    // The peaks of a run that failed may be those of an explosion, which a tolerance on their scale would step over.
    constexpr double most_peak_growth = 1e4;
    double ceiling = 0;
    for (const State& state : compiled_->system.states)
      ceiling = std::max(ceiling, std::abs(population_->nominal_start(state.value)));
    if (!std::isnormal(ceiling)) ceiling = 1;
    const double largest =
        first.peaks.empty() ? 0 : std::min(std::ranges::max(first.peaks), most_peak_growth * ceiling);
    other.rtol = rtol_.value_or(fallback_rtol);
    for (std::size_t i = 0; i < settings.atol.size(); ++i)
      other.atol[i] = std::max(
          {settings.atol[i], own_peak_share * std::min(first.peaks[i], ceiling), largest_peak_share * largest});
  } else {
    // A variable is unresolved if its absolute tolerance is far above the relative one at its peak.
    constexpr double unresolved_factor = 100;
    constexpr double least_refined_atol = 1e-150;
    // The finer run may chase rounding noise, so it gets a limited multiple of the first run's steps.
    constexpr std::size_t step_factor = 10;
    constexpr std::size_t extra_steps = 1'000;
    for (std::size_t i = 0; i < settings.atol.size(); ++i) {
      const bool unresolved =
          first.peaks[i] > 0 && settings.atol[i] > unresolved_factor * settings.rtol * first.peaks[i];
      if (unresolved) other.atol[i] = std::max(settings.rtol * first.peaks[i], least_refined_atol);
    }
    if (other.atol == settings.atol) return settings;
    other.most_steps = std::min(settings.most_steps, step_factor * first.steps + extra_steps);
  }
  const SolverStats second = attempt(other);
  if (second.finished == 0 || second.finished < first.finished) return settings;
  keep();
  other.most_steps = settings.most_steps;
  second.tighten(other.atol);
  return other;
}

TunedSettings Planner::tune_on_pilots(const RequiredLevels& watched) const {
  Pilots pilots(*compiled_, *population_, *this, watched);
  const bool is_fixed = rtol_ || atol_;
  Pilots::Candidate exact = pilots.careful();
  Pilots::Candidate rough = exact;
  const auto consider = [&](const Pilots::Tuned& tuned) {
    if (tuned.exact && tuned.exact->cost() <= exact.cost()) exact = *tuned.exact;
    if (tuned.rough && tuned.rough->cost() <= rough.cost()) rough = *tuned.rough;
    if (exact.cost() < rough.cost()) rough = exact;
  };
  // A looser tolerance that takes over about twice the careful run's steps is no saving.
  constexpr std::size_t extra_tuning_steps = 100;
  if (!pilots.all_failed() && !is_fixed) consider(pilots.tune(*compiled_->stiff, 2 * exact.steps + extra_tuning_steps));
  if (!pilots.all_failed() && !compiled_->has_algebraic_states) {
    SolverSettings settings = exact.settings;
    settings.stepper = &*compiled_->nonstiff;
    settings.most_steps = exact.cost() / cost_of_step(*settings.stepper);
    consider(is_fixed ? Pilots::Tuned{pilots.measure(settings)} : pilots.tune(*settings.stepper, settings.most_steps));
  }
  for (Pilots::Candidate* next : {&exact, &rough}) {
    // A sample may be far harder than the pilots, but one that stalls must not cost a large model seconds. So it always
    // gets some multiple of their steps, and extra steps only as far as a budget of instructions goes.
    constexpr std::size_t assured_step_factor = 20;
    constexpr std::size_t extra_step_factor = 80;
    constexpr std::size_t extra_steps = 20'000;
    constexpr std::size_t extra_instructions = 500'000'000;
    const std::size_t limit = step_limit(*next->settings.stepper);
    const std::size_t affordable = extra_instructions / cost_of_step(*next->settings.stepper);
    next->settings.most_steps = std::min(
        limit, assured_step_factor * next->steps + std::min(extra_step_factor * next->steps + extra_steps, affordable));
  }
  SolverSettings strict = pilots.careful().settings;
  strict.rtol = rtol_.value_or(std::min(strict.rtol, strict_rtol));
  return {exact.settings, rough.settings, std::move(strict), pilots.served(), exact.steps};
}

}  // namespace propsynth::sim
