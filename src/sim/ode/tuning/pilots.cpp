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

/// Early times fall from the first observation of the usual grid, by this ratio, through ten decades.
constexpr double early_ratio = std::numbers::phi;
constexpr std::size_t early_times = 48;

/// Time 0, the early times, the first observation of the usual grid, and then evenly spread times that are never the
/// round numbers at which events jump.
std::vector<double> pilot_times(double horizon) {
  std::vector<double> times{0};
  for (std::size_t k = early_times; k > 0; --k) times.push_back(horizon / 200 / std::pow(early_ratio, k));
  times.push_back(horizon / 200);
  for (int k = 1; k < 128; ++k) times.push_back(horizon * (k - 1 / std::numbers::pi) / 128);
  times.push_back(horizon);
  return times;
}

bool is_early(std::size_t k) { return k > 0 && k <= early_times; }

struct Hull {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  void add(double value) {
    if (!std::isfinite(value)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  [[nodiscard]] double size() const { return std::max(high, -low); }
};

}  // namespace

std::vector<CompiledView> pilot_views(const CompiledModel& compiled, const Watched& watched) {
  std::vector<CompiledView> views;
  for (const auto& [horizon, columns] : watched) {
    std::vector<std::string> names;
    names.reserve(columns.size());
    for (const auto& [name, level] : columns) names.push_back(name);
    views.push_back({Columns(compiled, names), pilot_times(horizon)});
  }
  return views;
}

/// As multiples of what each plan allows.
struct Pilots::Errors {
  double exact = 0;
  double rough = 0;

  /// An early spike must not excuse errors after it, so it counts toward the size only of the times up to its own.
  void add(std::span<const double> found, std::span<const double> reference, double negligible, double level) {
    Hull hull;
    Hull whole;
    for (std::size_t k = 0; k < reference.size(); ++k) {
      if (!is_early(k)) hull.add(reference[k]);
      whole.add(reference[k]);
    }
    const bool is_fine = level < fine_share * whole.size();
    const bool is_only_spike = hull.size() < negligible;
    for (std::size_t k = reference.size(); k-- > 0;) {
      if (!std::isfinite(reference[k])) continue;
      if (is_early(k) && is_only_spike) hull = whole;
      hull.add(reference[k]);
      const double gap = std::isfinite(found[k]) ? std::abs(found[k] - reference[k]) : HUGE_VAL;
      if (is_fine) exact = std::max(exact, gap / std::max(level, std::abs(reference[k])) / level_error);
      const double size = hull.size();
      if (size == 0 || (size < negligible && gap < negligible)) continue;
      exact = std::max(exact, gap / size / pilot_error);
      rough = std::max(rough, gap / std::max(hull.high - hull.low, 0.05 * size) / rough_error);
    }
  }
};

Pilots::Pilots(const CompiledModel& compiled, const Population& population, const Planner& planner,
               const Watched& watched)
    : compiled_(compiled),
      population_(population),
      planner_(planner),
      views_(pilot_views(compiled, watched)),
      watched_(watched) {
  const double horizon = watched.rbegin()->first;
  SolverStats latest;
  careful_ = planner.refine(
      planner.careful(horizon), [&](const SolverSettings& settings) { return latest = run(settings, true); },
      [&] {
        reference_ = result_;
        stats_ = latest;
      });
  if (stats_.out_of_steps == pilots) {
    throw AnalysisError(fmt::format("{}: the model cannot be integrated to time {:g}: {}", compiled.model.file, horizon,
                                    reference_[0].failures[0]));
  }
  resolve_levels(planner);
}

void Pilots::resolve_levels(const Planner& planner) {
  levels_ = Levels(compiled_, watched_, reference_, stats_.peaks, fine_share);
  watched_ = levels_.wanted();
  SolverSettings settings = planner.for_levels(careful_, levels_, careful_.rtol);
  if (settings.has_tolerances_of(careful_)) return;
  SolverStats stats = run(with_short_step_limit(settings, stats_), true);
  if (stats.finished < stats_.finished) {
    // Rounding noise is above the levels, so no plan could do better than the one for the columns' sizes.
    levels_.give_up();
    for (auto& [horizon, columns] : watched_) {
      for (auto& [column, level] : columns) level = HUGE_VAL;
    }
    return;
  }
  stats.lowered.merge(stats_.lowered);
  stats.tighten(settings.atol);
  careful_ = std::move(settings);
  stats_ = std::move(stats);
  reference_ = result_;
}

std::optional<Pilots::Candidate> Pilots::measure(SolverSettings settings) {
  const SolverStats stats = run(settings, false);
  if (stats.finished < stats_.finished) return std::nullopt;
  settings.first_step = stats.first_step > 0 ? stats.first_step : settings.first_step;
  stats.tighten(settings.atol);
  return Candidate{std::move(settings), stats.steps};
}

Pilots::Tuned Pilots::tune(const Stepper& stepper, std::size_t most_steps) {
  Tuned tuned;
  std::optional<Candidate> tightest;
  std::optional<SolverSettings> rough_guess;
  bool follows_small_values = false;
  SolverSettings settings{
      .stepper = &stepper, .rtol = loosest_rtol, .first_step = 1e-3 * views_[0].times.back(), .most_steps = most_steps};
  while (settings.rtol > 2 * careful_.rtol) {
    settings.atol = follows_small_values ? careful_.atol : atol_for(settings.rtol);
    auto candidate = measure(settings);
    if (!candidate && &stepper != careful_.stepper) break;
    const Errors errors = candidate ? worst_errors() : Errors{HUGE_VAL, HUGE_VAL};
    if (!tuned.rough && std::min(errors.rough, errors.exact) <= 1) {
      // The search aims at the exact plan, and so may have passed far over the loosest rough one.
      if (rough_guess && rough_guess->rtol > 4 * settings.rtol) tuned.rough = measure(*rough_guess);
      if (!tuned.rough || worst_errors().rough > 1) tuned.rough = candidate;
    }
    if (errors.exact <= 1 || (candidate && is_at_rounding_limit(*candidate))) return {candidate, tuned.rough};
    if (candidate && errors.rough < 100) tightest = candidate;
    // No truncation error is this large. Some value that is small next to its peak decides what happens later.
    if (errors.exact > 1000 && !std::exchange(follows_small_values, true)) continue;
    rough_guess = settings;
    rough_guess->rtol *= std::min(0.5 / errors.rough, 0.5);
    if (!follows_small_values) rough_guess->atol = atol_for(rough_guess->rtol);
    settings.rtol *= std::clamp(0.7 / errors.exact, 0.03, 0.5);
  }
  return {.rough = tuned.rough || &stepper != careful_.stepper ? tuned.rough : tightest};
}

SolverStats Pilots::run(const SolverSettings& settings, bool retries) {
  Simulator simulator(compiled_, population_, settings, views_);
  if (!retries) simulator.forbid_retries();
  return simulator.run({Purpose::pilot, 0, pilots}, result_);
}

/// A fifth-order method needs a few times the steps for the careful run. Where it needs far more, it is chasing
/// rounding error, and a tighter plan would cost minutes for no gain.
bool Pilots::is_at_rounding_limit(const Candidate& candidate) const {
  return candidate.settings.stepper == careful_.stepper && candidate.settings.rtol < 1e-5 &&
         stats_.steps > std::max<std::size_t>(15 * candidate.steps, 50'000);
}

/// Small values can matter, as the seed of an outbreak does, so a tighter plan also follows them further down.
std::vector<double> Pilots::atol_for(double rtol) const {
  std::vector<double> atol = careful_.atol;
  for (std::size_t i = 0; i < atol.size(); ++i) {
    if (!compiled_.system.states[i].is_probe)
      atol[i] = std::max(atol[i], rtol * (rtol / loosest_rtol) * 0.1 * stats_.peaks[i]);
  }
  levels_.tighten(atol, 0.1 * rtol);
  stats_.tighten(atol);
  planner_.keep_decisive(atol, 0.1 * rtol);
  return atol;
}

Pilots::Errors Pilots::worst_errors() const {
  Errors worst;
  auto columns = watched_.begin();
  for (std::size_t view = 0; view < views_.size(); ++view, ++columns) {
    const model::Trajectories& exact = reference_[view];
    for (std::size_t sample = 0; sample < pilots; ++sample) {
      auto watched = columns->second.begin();
      for (std::size_t column = 0; column < exact.columns; ++column, ++watched) {
        // A pilot that fails later still counts on the shorter horizons.
        if (exact.failed(sample) && std::isnan(exact.curve(sample, column).back())) continue;
        worst.add(result_[view].curve(sample, column), exact.curve(sample, column), population_.negligible(),
                  watched->second);
      }
    }
  }
  return worst;
}

}  // namespace propsynth::sim
