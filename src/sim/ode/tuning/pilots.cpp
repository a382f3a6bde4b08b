#include "pilots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "propsynth/error.hpp"

namespace propsynth::sim {
namespace {

/// Tuning starts from this tolerance, and tightens it.
constexpr double loosest_rtol = 1e-4;
/// The error allowed to the pilots, as a fraction of each variable's size. It leaves room, below the promised 1e-4,
/// for samples that are harder than they are.
constexpr double pilot_error = 3e-5;
/// Rough settings may err by this fraction of each variable's range, which is a fifth of the margin of a band.
constexpr double rough_error = 1e-3;
/// For that purpose, the range of a nearly constant variable counts as this share of its size.
constexpr double least_range = 0.05;
constexpr std::size_t pilots = 4;

/// Early times fall from the first observation of the usual grid, by this ratio, through ten decades.
constexpr double early_ratio = std::numbers::phi;
constexpr std::size_t early_times = 48;
constexpr double usual_intervals = 200;
/// The rest of the horizon is compared at this many times.
constexpr int even_times = 128;

/// Time 0, the early times, the first observation of the usual grid, and then evenly spread times that are never the
/// round numbers at which events jump.
std::vector<double> pilot_times(double horizon) {
  std::vector<double> times{0};
  for (std::size_t k = early_times; k > 0; --k) times.push_back(horizon / usual_intervals / std::pow(early_ratio, k));
  times.push_back(horizon / usual_intervals);
  for (int k = 1; k < even_times; ++k) times.push_back(horizon * (k - 1 / std::numbers::pi) / even_times);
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

std::vector<CompiledView> pilot_views(const CompiledModel& compiled, const RequiredLevels& watched) {
  std::vector<CompiledView> views;
  for (const auto& [horizon, columns] : watched) {
    std::vector<std::string> names;
    names.reserve(columns.size());
    for (const auto& [name, level] : columns) names.push_back(name);
    views.push_back({Columns(compiled, names), pilot_times(horizon)});
  }
  return views;
}

/// The errors are multiples of what the exact and the rough settings allow.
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
      rough = std::max(rough, gap / std::max(hull.high - hull.low, least_range * size) / rough_error);
    }
  }
};

Pilots::Pilots(const CompiledModel& compiled, const Population& population, const Planner& planner,
               const RequiredLevels& watched)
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
    // Rounding noise is above the levels, so no settings could do better than those for the columns' sizes.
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
  constexpr double first_step_share = 1e-3;  // The first step is this share of the shortest horizon.
  // The error is taken to be proportional to the tolerance. Each new tolerance aims at a share of the allowed error,
  // and is cut by a factor between these limits.
  constexpr double exact_safety = 0.7;
  constexpr double rough_safety = 0.5;
  constexpr double least_rtol_ratio = 0.03;
  constexpr double most_rtol_ratio = 0.5;
  constexpr double least_rough_gain = 4;  // A rough guess is worth a run if it is this many times looser.
  // If no rough settings are accurate, the tightest within this error serve.
  constexpr double most_fallback_error = 100;
  constexpr double most_truncation_error = 1000;
  Tuned tuned;
  std::optional<Candidate> tightest;
  std::optional<SolverSettings> rough_guess;
  bool follows_small_values = false;
  SolverSettings settings{.stepper = &stepper,
                          .rtol = loosest_rtol,
                          .first_step = first_step_share * views_[0].times.back(),
                          .most_steps = most_steps};
  while (settings.rtol > 2 * careful_.rtol) {
    settings.atol = follows_small_values ? careful_.atol : atol_for(settings.rtol);
    auto candidate = measure(settings);
    if (!candidate && &stepper != careful_.stepper) break;
    const Errors errors = candidate ? worst_errors() : Errors{HUGE_VAL, HUGE_VAL};
    if (!tuned.rough && std::min(errors.rough, errors.exact) <= 1) {
      // The search aims at the exact settings, and so may have passed far over the loosest rough ones.
      if (rough_guess && rough_guess->rtol > least_rough_gain * settings.rtol) tuned.rough = measure(*rough_guess);
      if (!tuned.rough || worst_errors().rough > 1) tuned.rough = candidate;
    }
    if (errors.exact <= 1 || (candidate && is_at_rounding_limit(*candidate))) return {candidate, tuned.rough};
    if (candidate && errors.rough < most_fallback_error) tightest = candidate;
    // No truncation error is this large. Some value that is small next to its peak decides what happens later.
    if (errors.exact > most_truncation_error && !std::exchange(follows_small_values, true)) continue;
    rough_guess = settings;
    rough_guess->rtol *= std::min(rough_safety / errors.rough, most_rtol_ratio);
    if (!follows_small_values) rough_guess->atol = atol_for(rough_guess->rtol);
    settings.rtol *= std::clamp(exact_safety / errors.exact, least_rtol_ratio, most_rtol_ratio);
  }
  return {.rough = tuned.rough || &stepper != careful_.stepper ? tuned.rough : tightest};
}

SolverStats Pilots::run(const SolverSettings& settings, bool retries) {
  Simulator simulator(compiled_, population_, settings, views_);
  if (!retries) simulator.forbid_retries();
  return simulator.run({Purpose::pilot, 0, pilots}, result_);
}

/// A fifth-order method needs a few times the steps for the careful run. Where it needs far more, it is chasing
/// rounding error, and a tighter tolerance would cost minutes for no gain.
bool Pilots::is_at_rounding_limit(const Candidate& candidate) const {
  constexpr double tight_rtol = 1e-5;
  constexpr std::size_t most_step_factor = 15;
  constexpr std::size_t least_costly_steps = 50'000;
  return candidate.settings.stepper == careful_.stepper && candidate.settings.rtol < tight_rtol &&
         stats_.steps > std::max<std::size_t>(most_step_factor * candidate.steps, least_costly_steps);
}

/// Small values can matter, as the seed of an outbreak does, so a tighter tolerance also follows them further down.
std::vector<double> Pilots::atol_for(double rtol) const {
  // At the size that matters, the absolute tolerance is this share of the relative one.
  constexpr double atol_share = 0.1;
  std::vector<double> atol = careful_.atol;
  for (std::size_t i = 0; i < atol.size(); ++i) {
    if (!compiled_.system.states[i].is_probe)
      atol[i] = std::max(atol[i], rtol * (rtol / loosest_rtol) * atol_share * stats_.peaks[i]);
  }
  levels_.tighten(atol, atol_share * rtol);
  stats_.tighten(atol);
  planner_.tighten_for_thresholds(atol, atol_share * rtol);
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
