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

Planner::Planner(const CompiledModel& compiled, const Population& population, const Setup& setup)
    : compiled_(&compiled),
      population_(&population),
      rtol_(setup.rtol),
      atol_(setup.atol),
      decisive_(decisive_sizes(compiled.system, population)) {}

void Planner::keep_decisive(std::vector<double>& atol, double rtol) const {
  for (const auto& [state, size] : decisive_) atol[state] = atol_.value_or(std::min(atol[state], rtol * size));
}

Plan Planner::careful(double horizon, double depth) const {
  const Stepper& stepper = *compiled_->stiff;
  Plan plan{.stepper = &stepper,
            .rtol = rtol_.value_or(careful_rtol),
            .first_step = 1e-6 * std::min(horizon, longest_start),
            .most_steps = step_limit(stepper),
            .follows_growth = !atol_};
  // A variable that starts at zero is first taken to be as small as the smallest that does not.
  double smallest = HUGE_VAL;
  for (const State& state : compiled_->system.states) {
    plan.atol.push_back(std::abs(population_->nominal_start(state.value)));
    if (plan.atol.back() > 0) smallest = std::min(smallest, plan.atol.back());
  }
  smallest = std::clamp(smallest, 1e-30, 1.0);
  for (double& atol : plan.atol)
    atol = atol_.value_or(plan.rtol * depth * (atol > smallest && std::isfinite(atol) ? atol : smallest));
  const double noise = atol_ ? 0 : extent_rounding * largest_fast_species(compiled_->system, *population_);
  for (std::size_t i = 0; i < plan.atol.size(); ++i) {
    if (compiled_->system.states[i].is_extent) plan.atol[i] = std::max(plan.atol[i], noise);
  }
  keep_decisive(plan.atol, plan.rtol);
  return plan;
}

Plan Planner::for_trials(const Watched& watched) const {
  constexpr double trial_rtol = 1e-5;
  Plan plan = careful(watched.rbegin()->first, 1e-3);
  const double looser = rtol_ ? 1 : trial_rtol / plan.rtol;
  plan.rtol *= looser;
  for (double& atol : plan.atol) atol *= atol_ ? 1 : looser;
  plan.most_steps = rtol_ ? plan.most_steps : 10'000;
  return for_levels(std::move(plan), watched);
}

Plan Planner::for_levels(Plan plan, const Watched& watched) const {
  const auto has_level = [](const auto& view) {
    return std::ranges::any_of(view.second, [](const auto& column) { return std::isfinite(column.second); });
  };
  if (std::ranges::none_of(watched, has_level)) return plan;
  const std::vector<CompiledView> views = pilot_views(*compiled_, watched);
  Batch run;
  const Effort effort = Simulator(*compiled_, *population_, plan, views).run({}, run);
  // Every level counts, since these tolerances follow the initial values, and a column may stay far below those.
  // They reach a little below the share of a fine level anyway, so coarser ones change nothing.
  const double accuracy = std::min(level_error, 10 * plan.rtol);
  const Plan finer = for_levels(plan, Levels(*compiled_, watched, run, effort.peaks, 1), accuracy);
  if (finer.has_tolerances_of(plan)) return plan;
  const Effort second = Simulator(*compiled_, *population_, on_probation(finer, effort), views).run({}, run);
  return second.finished < effort.finished ? plan : finer;
}

Plan Planner::for_levels(Plan plan, const Levels& levels, double accuracy) const {
  if (!atol_) levels.tighten(plan.atol, accuracy);
  if (!rtol_) plan.rtol = std::min(plan.rtol, levels.rtol());
  return plan;
}

Plan Planner::refine(Plan plan, const std::function<Effort(const Plan&)>& attempt,
                     const std::function<void()>& keep) const {
  const Effort first = attempt(plan);
  keep();
  if (atol_) return plan;
  first.tighten(plan.atol);

  Plan other = plan;
  if (first.finished == 0) {
    // Rounding noise in a variable that is really zero can be above a tolerance this fine.
    // The peaks of a run that failed may be those of an explosion, which a tolerance on their scale would step over.
    double ceiling = 0;
    for (const State& state : compiled_->system.states)
      ceiling = std::max(ceiling, std::abs(population_->nominal_start(state.value)));
    if (!std::isnormal(ceiling)) ceiling = 1;
    const double largest = first.peaks.empty() ? 0 : std::min(std::ranges::max(first.peaks), 1e4 * ceiling);
    other.rtol = rtol_.value_or(1e-6);
    for (std::size_t i = 0; i < plan.atol.size(); ++i)
      other.atol[i] = std::max({plan.atol[i], 1e-10 * std::min(first.peaks[i], ceiling), 1e-15 * largest});
  } else {
    for (std::size_t i = 0; i < plan.atol.size(); ++i) {
      const bool unresolved = first.peaks[i] > 0 && plan.atol[i] > 100 * plan.rtol * first.peaks[i];
      if (unresolved) other.atol[i] = std::max(plan.rtol * first.peaks[i], 1e-150);
    }
    if (other.atol == plan.atol) return plan;
    other.most_steps = std::min(plan.most_steps, 10 * first.steps + 1'000);
  }
  const Effort second = attempt(other);
  if (second.finished == 0 || second.finished < first.finished) return plan;
  keep();
  other.most_steps = plan.most_steps;
  second.tighten(other.atol);
  return other;
}

Plans Planner::economical(const Watched& watched) const {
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
    Plan plan = exact.plan;
    plan.stepper = &*compiled_->nonstiff;
    plan.most_steps = exact.cost() / cost_of_step(*plan.stepper);
    consider(is_fixed ? Pilots::Tuned{pilots.measure(plan)} : pilots.tune(*plan.stepper, plan.most_steps));
  }
  for (Pilots::Candidate* next : {&exact, &rough}) {
    // A sample may be far harder than the pilots, but one that stalls must not cost a large model seconds.
    const std::size_t limit = step_limit(*next->plan.stepper);
    const std::size_t affordable = 500'000'000 / cost_of_step(*next->plan.stepper);
    next->plan.most_steps = std::min(limit, 20 * next->steps + std::min(80 * next->steps + 20'000, affordable));
  }
  Plan strict = pilots.careful().plan;
  strict.rtol = rtol_.value_or(std::min(strict.rtol, strict_rtol));
  return {exact.plan, rough.plan, std::move(strict), pilots.served(), exact.steps};
}

}  // namespace propsynth::sim
