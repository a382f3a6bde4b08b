#include "planner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "propsynth/error.hpp"

namespace propsynth::sim {
namespace {

constexpr double careful_rtol = 1e-8;
constexpr double loosest_rtol = 1e-4;
/// The error allowed to the pilots, as a fraction of each variable's size. It leaves room, below the promised 1e-4,
/// for samples that are harder than they are.
constexpr double pilot_error = 3e-5;
/// For a rough plan, as a fraction of each variable's range: a fifth of the margin that bands are given.
constexpr double rough_error = 1e-3;
constexpr std::size_t pilots = 4;

/// The first observation of the finest grid, that of the usual one, and then evenly spread times that are never the
/// round numbers at which events jump.
std::vector<double> pilot_times(double horizon) {
  std::vector<double> times{0, horizon / 2000, horizon / 200};
  for (int k = 1; k < 128; ++k) times.push_back(horizon * (k - 1 / std::numbers::pi) / 128);
  times.push_back(horizon);
  return times;
}
constexpr std::size_t earliest_observation = 1;

std::vector<CompiledView> pilot_views(const CompiledModel& compiled, const Watched& watched) {
  std::vector<CompiledView> views;
  for (const auto& [horizon, columns] : watched)
    views.push_back({Columns(compiled, std::vector(columns.begin(), columns.end())), pilot_times(horizon)});
  return views;
}

/// As multiples of what each plan allows.
struct Errors {
  double exact = 0;
  double rough = 0;

  /// An early spike that the usual grid misses must not excuse errors after it.
  void add(std::span<const double> found, std::span<const double> reference, double negligible) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (std::size_t k = 0; k < reference.size(); ++k) {
      if (k == earliest_observation || !std::isfinite(reference[k])) continue;
      low = std::min(low, reference[k]);
      high = std::max(high, reference[k]);
    }
    const double size = std::max(high, -low);
    for (std::size_t k = 0; k < reference.size() && size > 0; ++k) {
      if (!std::isfinite(reference[k])) continue;
      const double gap = std::isfinite(found[k]) ? std::abs(found[k] - reference[k]) : HUGE_VAL;
      if (size < negligible && gap < negligible) continue;
      const double scale = std::max(size, std::abs(reference[k]));
      exact = std::max(exact, gap / scale / pilot_error);
      rough = std::max(rough, gap / std::max(high - low, 0.05 * scale) / rough_error);
    }
  }
};

/// Four samples, run carefully once and then with whichever cheaper plans are tried.
class Trial {
 public:
  Trial(const CompiledModel& compiled, const Population& population, const Planner& planner, const Watched& watched)
      : compiled_(compiled), population_(population), views_(pilot_views(compiled, watched)) {
    const double horizon = watched.rbegin()->first;
    Effort latest;
    careful_ = planner.refine(
        planner.careful(horizon), [&](const Plan& plan) { return latest = run(plan, true); },
        [&] {
          reference_ = result_;
          effort_ = latest;
        });
    if (effort_.out_of_steps == pilots) {
      throw AnalysisError(fmt::format("{}: the model cannot be integrated to time {:g}: {}", compiled.model.file,
                                      horizon, reference_[0].failures[0]));
    }
  }

  struct Candidate {
    Plan plan;
    std::size_t steps;

    [[nodiscard]] std::size_t cost() const { return steps * (plan.stepper->cost + 300); }
  };

  [[nodiscard]] Candidate careful() const { return {careful_, effort_.steps}; }
  [[nodiscard]] bool all_failed() const { return effort_.finished == 0; }

  /// The plan as it is, if the pilots finish under it.
  std::optional<Candidate> measure(Plan plan) {
    const Effort effort = run(plan, false);
    if (effort.finished < effort_.finished) return std::nullopt;
    plan.first_step = effort.first_step > 0 ? effort.first_step : plan.first_step;
    return Candidate{std::move(plan), effort.steps};
  }

  struct Tuned {
    std::optional<Candidate> exact;
    std::optional<Candidate> rough;
  };

  /// Tightens the tolerance until the pilots are accurate.
  Tuned tune(const Stepper& stepper, std::size_t most_steps) {
    Tuned tuned;
    std::optional<Candidate> tightest;
    bool follows_small_values = false;
    Plan plan{.stepper = &stepper,
              .rtol = loosest_rtol,
              .first_step = 1e-3 * views_[0].times.back(),
              .most_steps = most_steps};
    while (plan.rtol > 2 * careful_.rtol) {
      plan.atol = follows_small_values ? careful_.atol : atol_for(plan.rtol);
      auto candidate = measure(plan);
      if (!candidate && &stepper != careful_.stepper) break;
      const Errors errors = candidate ? worst_errors() : Errors{HUGE_VAL, HUGE_VAL};
      if (!tuned.rough && std::min(errors.rough, errors.exact) <= 1) tuned.rough = candidate;
      if (errors.exact <= 1 || (candidate && is_at_rounding_limit(*candidate))) return {candidate, tuned.rough};
      if (candidate && errors.rough < 100) tightest = candidate;
      // No truncation error is this large. Some value that is small next to its peak decides what happens later.
      if (errors.exact > 1000 && !std::exchange(follows_small_values, true)) continue;
      plan.rtol *= std::clamp(0.7 / errors.exact, 0.03, 0.5);
    }
    return {.rough = tuned.rough || &stepper != careful_.stepper ? tuned.rough : tightest};
  }

 private:
  Effort run(const Plan& plan, bool retries) {
    Simulator simulator(compiled_, population_, plan, views_);
    if (!retries) simulator.forbid_retries();
    return simulator.run({Purpose::pilot, 0, pilots}, result_);
  }

  /// A fifth-order method needs a few times the steps for the careful run. Where it needs far more, it is chasing
  /// rounding error, and a tighter plan would cost minutes for no gain.
  [[nodiscard]] bool is_at_rounding_limit(const Candidate& candidate) const {
    return candidate.plan.stepper == careful_.stepper && candidate.plan.rtol < 1e-5 &&
           effort_.steps > std::max<std::size_t>(15 * candidate.steps, 50'000);
  }

  /// Small values can matter, as the seed of an outbreak does, so a tighter plan also follows them further down.
  [[nodiscard]] std::vector<double> atol_for(double rtol) const {
    std::vector<double> atol = careful_.atol;
    for (std::size_t i = 0; i < atol.size(); ++i) {
      if (!compiled_.system.states[i].is_probe)
        atol[i] = std::max(atol[i], rtol * (rtol / loosest_rtol) * 0.1 * effort_.peaks[i]);
    }
    return atol;
  }

  [[nodiscard]] Errors worst_errors() const {
    Errors worst;
    for (std::size_t view = 0; view < views_.size(); ++view) {
      const model::Trajectories& exact = reference_[view];
      for (std::size_t sample = 0; sample < pilots; ++sample) {
        for (std::size_t column = 0; column < exact.columns; ++column) {
          // A pilot that fails later still counts on the shorter horizons.
          if (exact.failed(sample) && std::isnan(exact.curve(sample, column).back())) continue;
          worst.add(result_[view].curve(sample, column), exact.curve(sample, column), population_.negligible());
        }
      }
    }
    return worst;
  }

  const CompiledModel& compiled_;
  const Population& population_;
  std::vector<CompiledView> views_;
  Plan careful_;
  Effort effort_;
  Batch reference_;
  Batch result_;
};

}  // namespace

Planner::Planner(const CompiledModel& compiled, const Population& population, const Setup& setup)
    : compiled_(&compiled), population_(&population), rtol_(setup.rtol), atol_(setup.atol) {}

Plan Planner::careful(double horizon, double depth) const {
  const Stepper& stepper = *compiled_->stiff;
  Plan plan{.stepper = &stepper,
            .rtol = rtol_.value_or(careful_rtol),
            .first_step = 1e-6 * horizon,
            .most_steps = step_limit(stepper)};
  // A variable that starts at zero is first taken to be as small as the smallest that does not.
  double smallest = HUGE_VAL;
  for (const State& state : compiled_->system.states) {
    plan.atol.push_back(std::abs(population_->nominal_start(state.value)));
    if (plan.atol.back() > 0) smallest = std::min(smallest, plan.atol.back());
  }
  smallest = std::clamp(smallest, 1e-30, 1.0);
  for (double& atol : plan.atol)
    atol = atol_.value_or(plan.rtol * depth * (atol > smallest && std::isfinite(atol) ? atol : smallest));
  return plan;
}

Plan Planner::for_trials(double horizon) const {
  constexpr double trial_rtol = 1e-5;
  Plan plan = careful(horizon, 1e-3);
  const double looser = rtol_ ? 1 : trial_rtol / plan.rtol;
  plan.rtol *= looser;
  for (double& atol : plan.atol) atol *= atol_ ? 1 : looser;
  plan.most_steps = rtol_ ? plan.most_steps : 10'000;
  return plan;
}

Plan Planner::refine(Plan plan, const std::function<Effort(const Plan&)>& attempt,
                     const std::function<void()>& keep) const {
  const Effort first = attempt(plan);
  keep();
  if (atol_) return plan;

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
  return other;
}

Plans Planner::economical(const Watched& watched) const {
  Trial trial(*compiled_, *population_, *this, watched);
  const bool is_fixed = rtol_ || atol_;
  Trial::Candidate exact = trial.careful();
  Trial::Candidate rough = exact;
  const auto consider = [&](const Trial::Tuned& tuned) {
    if (tuned.exact && tuned.exact->cost() <= exact.cost()) exact = *tuned.exact;
    if (tuned.rough && tuned.rough->cost() <= rough.cost()) rough = *tuned.rough;
    if (exact.cost() < rough.cost()) rough = exact;
  };
  if (!trial.all_failed() && !is_fixed) consider(trial.tune(*compiled_->stiff, 2 * exact.steps + 100));
  if (!trial.all_failed() && !compiled_->has_algebraic_states) {
    Plan plan = exact.plan;
    plan.stepper = &*compiled_->nonstiff;
    plan.most_steps = exact.cost() / (plan.stepper->cost + 300);
    consider(is_fixed ? Trial::Tuned{trial.measure(plan)} : trial.tune(*plan.stepper, plan.most_steps));
  }
  for (Trial::Candidate* next : {&exact, &rough}) {
    // A sample may be far harder than the pilots, but one that stalls must not cost a large model seconds.
    const std::size_t limit = step_limit(*next->plan.stepper);
    const std::size_t affordable = 500'000'000 / (next->plan.stepper->cost + 300);
    next->plan.most_steps = std::min(limit, 20 * next->steps + std::min(80 * next->steps + 20'000, affordable));
  }
  return {exact.plan, rough.plan};
}

}  // namespace propsynth::sim
