#include "planner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "pilots.hpp"
#include "thresholds.hpp"

namespace propsynth::sim {
namespace {

constexpr double careful_rtol = 1e-8;
/// A formula takes a value this near a level to be at it.
constexpr double strict_rtol = 1e-10;
constexpr double longest_start = 1e12;  // A first step for more than this could not be cut down in time.
/// Fast reactions move their species by sums of extents, so each extent is noise below this share of the largest.
constexpr double extent_rounding = 1e-14;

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
      decisive_(decisive_sizes(compiled.system, population)) {}

void Planner::keep_decisive(std::vector<double>& atol, double rtol) const {
  for (const auto& [state, size] : decisive_) atol[state] = atol_.value_or(std::min(atol[state], rtol * size));
}

SolverSettings Planner::careful(double horizon, double depth) const {
  const Stepper& stepper = *compiled_->stiff;
  SolverSettings settings{.stepper = &stepper,
                          .rtol = rtol_.value_or(careful_rtol),
                          .first_step = 1e-6 * std::min(horizon, longest_start),
                          .most_steps = step_limit(stepper),
                          .follows_growth = !atol_};
  // A variable that starts at zero is first taken to be as small as the smallest that does not.
  double smallest = HUGE_VAL;
  for (const State& state : compiled_->system.states) {
    settings.atol.push_back(std::abs(population_->nominal_start(state.value)));
    if (settings.atol.back() > 0) smallest = std::min(smallest, settings.atol.back());
  }
  smallest = std::clamp(smallest, 1e-30, 1.0);
  for (double& atol : settings.atol)
    atol = atol_.value_or(settings.rtol * depth * (atol > smallest && std::isfinite(atol) ? atol : smallest));
  const double noise = atol_ ? 0 : extent_rounding * largest_fast_species(compiled_->system, *population_);
  for (std::size_t i = 0; i < settings.atol.size(); ++i) {
    if (compiled_->system.states[i].is_extent) settings.atol[i] = std::max(settings.atol[i], noise);
  }
  keep_decisive(settings.atol, settings.rtol);
  return settings;
}

SolverSettings Planner::for_trials(const Watched& watched) const {
  constexpr double trial_rtol = 1e-5;
  SolverSettings settings = careful(watched.rbegin()->first, 1e-3);
  const double looser = rtol_ ? 1 : trial_rtol / settings.rtol;
  settings.rtol *= looser;
  for (double& atol : settings.atol) atol *= atol_ ? 1 : looser;
  settings.most_steps = rtol_ ? settings.most_steps : 10'000;
  return for_levels(std::move(settings), watched);
}

SolverSettings Planner::for_levels(SolverSettings settings, const Watched& watched) const {
  const auto has_level = [](const auto& view) {
    return std::ranges::any_of(view.second, [](const auto& column) { return std::isfinite(column.second); });
  };
  if (std::ranges::none_of(watched, has_level)) return settings;
  const std::vector<CompiledView> views = pilot_views(*compiled_, watched);
  Batch run;
  const SolverStats stats = Simulator(*compiled_, *population_, settings, views).run({}, run);
  // Every level counts, since these tolerances follow the initial values, and a column may stay far below those.
  // They reach a little below the share of a fine level anyway, so coarser ones change nothing.
  const double accuracy = std::min(level_error, 10 * settings.rtol);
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
    // Rounding noise in a variable that is really zero can be above a tolerance this fine.
    // The peaks of a run that failed may be those of an explosion, which a tolerance on their scale would step over.
    double ceiling = 0;
    for (const State& state : compiled_->system.states)
      ceiling = std::max(ceiling, std::abs(population_->nominal_start(state.value)));
    if (!std::isnormal(ceiling)) ceiling = 1;
    const double largest = first.peaks.empty() ? 0 : std::min(std::ranges::max(first.peaks), 1e4 * ceiling);
    other.rtol = rtol_.value_or(1e-6);
    for (std::size_t i = 0; i < settings.atol.size(); ++i)
      other.atol[i] = std::max({settings.atol[i], 1e-10 * std::min(first.peaks[i], ceiling), 1e-15 * largest});
  } else {
    for (std::size_t i = 0; i < settings.atol.size(); ++i) {
      const bool unresolved = first.peaks[i] > 0 && settings.atol[i] > 100 * settings.rtol * first.peaks[i];
      if (unresolved) other.atol[i] = std::max(settings.rtol * first.peaks[i], 1e-150);
    }
    if (other.atol == settings.atol) return settings;
    other.most_steps = std::min(settings.most_steps, 10 * first.steps + 1'000);
  }
  const SolverStats second = attempt(other);
  if (second.finished == 0 || second.finished < first.finished) return settings;
  keep();
  other.most_steps = settings.most_steps;
  second.tighten(other.atol);
  return other;
}

TunedSettings Planner::economical(const Watched& watched) const {
  Pilots pilots(*compiled_, *population_, *this, watched);
  const bool is_fixed = rtol_ || atol_;
  Pilots::Candidate exact = pilots.careful();
  Pilots::Candidate rough = exact;
  const auto consider = [&](const Pilots::Tuned& tuned) {
    if (tuned.exact && tuned.exact->cost() <= exact.cost()) exact = *tuned.exact;
    if (tuned.rough && tuned.rough->cost() <= rough.cost()) rough = *tuned.rough;
    if (exact.cost() < rough.cost()) rough = exact;
  };
  if (!pilots.all_failed() && !is_fixed) consider(pilots.tune(*compiled_->stiff, 2 * exact.steps + 100));
  if (!pilots.all_failed() && !compiled_->has_algebraic_states) {
    SolverSettings settings = exact.settings;
    settings.stepper = &*compiled_->nonstiff;
    settings.most_steps = exact.cost() / cost_of_step(*settings.stepper);
    consider(is_fixed ? Pilots::Tuned{pilots.measure(settings)} : pilots.tune(*settings.stepper, settings.most_steps));
  }
  for (Pilots::Candidate* next : {&exact, &rough}) {
    // A sample may be far harder than the pilots, but one that stalls must not cost a large model seconds.
    const std::size_t limit = step_limit(*next->settings.stepper);
    const std::size_t affordable = 500'000'000 / cost_of_step(*next->settings.stepper);
    next->settings.most_steps = std::min(limit, 20 * next->steps + std::min(80 * next->steps + 20'000, affordable));
  }
  SolverSettings strict = pilots.careful().settings;
  strict.rtol = rtol_.value_or(std::min(strict.rtol, strict_rtol));
  return {exact.settings, rough.settings, std::move(strict), pilots.served(), exact.steps};
}

}  // namespace propsynth::sim
