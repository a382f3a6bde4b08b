#include "pilots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "propsynth/error.hpp"

namespace propsynth::sim {
namespace {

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

}  // namespace

/// As multiples of what each plan allows.
struct Pilots::Errors {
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

Pilots::Pilots(const CompiledModel& compiled, const Population& population, const Planner& planner,
               const Watched& watched)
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
    throw AnalysisError(fmt::format("{}: the model cannot be integrated to time {:g}: {}", compiled.model.file, horizon,
                                    reference_[0].failures[0]));
  }
}

std::optional<Pilots::Candidate> Pilots::measure(Plan plan) {
  const Effort effort = run(plan, false);
  if (effort.finished < effort_.finished) return std::nullopt;
  plan.first_step = effort.first_step > 0 ? effort.first_step : plan.first_step;
  return Candidate{std::move(plan), effort.steps};
}

Pilots::Tuned Pilots::tune(const Stepper& stepper, std::size_t most_steps) {
  Tuned tuned;
  std::optional<Candidate> tightest;
  bool follows_small_values = false;
  Plan plan{
      .stepper = &stepper, .rtol = loosest_rtol, .first_step = 1e-3 * views_[0].times.back(), .most_steps = most_steps};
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

Effort Pilots::run(const Plan& plan, bool retries) {
  Simulator simulator(compiled_, population_, plan, views_);
  if (!retries) simulator.forbid_retries();
  return simulator.run({Purpose::pilot, 0, pilots}, result_);
}

/// A fifth-order method needs a few times the steps for the careful run. Where it needs far more, it is chasing
/// rounding error, and a tighter plan would cost minutes for no gain.
bool Pilots::is_at_rounding_limit(const Candidate& candidate) const {
  return candidate.plan.stepper == careful_.stepper && candidate.plan.rtol < 1e-5 &&
         effort_.steps > std::max<std::size_t>(15 * candidate.steps, 50'000);
}

/// Small values can matter, as the seed of an outbreak does, so a tighter plan also follows them further down.
std::vector<double> Pilots::atol_for(double rtol) const {
  std::vector<double> atol = careful_.atol;
  for (std::size_t i = 0; i < atol.size(); ++i) {
    if (!compiled_.system.states[i].is_probe)
      atol[i] = std::max(atol[i], rtol * (rtol / loosest_rtol) * 0.1 * effort_.peaks[i]);
  }
  return atol;
}

Pilots::Errors Pilots::worst_errors() const {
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

}  // namespace propsynth::sim
