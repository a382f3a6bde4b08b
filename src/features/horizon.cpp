#include "propsynth/features/horizon.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "propsynth/error.hpp"
#include "propsynth/features/rounding.hpp"
#include "time_scale.hpp"

namespace propsynth::features {
namespace {

using Kind = TimeScale::Kind;
using Paths = std::vector<sim::Path>;

/// An exploration takes up to this many steps if `usual_steps` show no time scale or stop short of a timed event.
constexpr std::size_t most_steps = 25'000;
/// One sample may spend this many instructions on getting to a horizon. Synthesis then takes a minute or two.
constexpr std::size_t most_work = 250'000'000;
/// However large a model is, it gets steps enough to settle in.
constexpr std::size_t least_steps = 600;
constexpr std::size_t paths_per_arm = 3;
/// A failure within this many horizons is worth knowing of.
constexpr double failure_warning_horizons = 10;
/// An action after this share of an explored path suggests that more follow its end.
constexpr double late_share = 0.5;

/// Runs the nominal model and two samples in each arm, since samples can move while it sits at an equilibrium.
Paths explore(const sim::Arms& arms, std::span<const std::string> columns, double horizon, std::size_t steps) {
  Paths paths(paths_per_arm * arms.size());
  tbb::parallel_for(std::size_t{0}, paths.size(), [&](std::size_t i) {
    const std::size_t nth = i % paths_per_arm;
    paths[i] =
        arms[i / paths_per_arm].engine->explore({.purpose = nth == 0 ? sim::Purpose::nominal : sim::Purpose::pilot,
                                                 .sample = nth == 0 ? 0 : nth - 1,
                                                 .horizon = horizon,
                                                 .most_steps = steps,
                                                 .columns = {columns.begin(), columns.end()}});
  });
  return paths;
}

bool started(const sim::Path& path) { return !path.times.empty() && path.times.back() > 0; }

/// How far every path got, with room to spare before a failure.
double safe_horizon(const Paths& paths) {
  constexpr double share_before_failure = 0.8;  // Other samples may fail sooner.
  if (std::ranges::none_of(paths, started)) {
    throw AnalysisError(fmt::format("the model cannot be integrated: {}",
                                    paths[0].failure.empty() ? "time does not advance" : paths[0].failure));
  }
  double horizon = farthest;
  for (const sim::Path& path : paths) {
    if (!started(path) || path.end == sim::Path::End::horizon) continue;
    horizon = std::min(horizon, path.times.back() * (path.end == sim::Path::End::failure ? share_before_failure : 1));
  }
  return round_time_down(horizon);
}

/// The times at which a column may be acted on. If actions still recur when the path ends, only the first few count.
std::vector<double> actions_on(const sim::Path& path, std::size_t column) {
  constexpr std::size_t most_recurring = 4;
  const bool never_ends = std::ranges::any_of(path.actions, [&](const sim::Path::Action& action) {
    return action.reaches[column] && !action.is_fixed && action.time > late_share * path.times.back();
  });
  std::vector<double> times;
  std::size_t recurring = 0;
  for (const auto& [time, is_fixed, reaches] : path.actions) {
    if (reaches[column] && (is_fixed || !never_ends || ++recurring <= most_recurring)) times.push_back(time);
  }
  return times;
}

/// Keeps the definite and endless scales, or failing those the best kind there is, and sorts them by ideal horizon.
std::vector<TimeScale> most_informative(std::vector<TimeScale> scales) {
  const Kind kind = std::ranges::min(scales, {}, &TimeScale::kind).kind;
  std::erase_if(scales, [&](const TimeScale& scale) { return scale.kind > std::max(kind, Kind::endless); });
  std::ranges::sort(scales, {}, &TimeScale::ideal);
  return scales;
}

TimeScale scale_in_arm(std::span<const sim::Path> paths, std::size_t column, double faint_range) {
  // A curve is faint if it moves by less than these shares of its size. A sample needs more, since it moves by as much
  // as it was perturbed even if it only returns to the nominal value.
  constexpr double nominal_faint_share = 0.04;
  constexpr double sample_faint_share = 0.25;
  std::vector<TimeScale> scales;
  for (const sim::Path& path : paths) {
    const double faint_share = &path == paths.data() ? nominal_faint_share : sample_faint_share;
    if (started(path))
      scales.push_back(time_scale(path.times, path.curves[column], actions_on(path, column), faint_share, faint_range));
  }
  if (scales.empty()) return {};
  scales = most_informative(std::move(scales));
  return scales[scales.size() / 2];
}

/// Each column takes the time scale of its slowest arm, unless that would squeeze most of the others. An arm that
/// keeps oscillating may squeeze them further, since on their horizon it would pass for a rise.
std::vector<TimeScale> time_scales(const Paths& paths, std::size_t columns, double negligible) {
  constexpr double most_times_median = 5;
  constexpr double most_oscillating_times = 50;
  std::vector<TimeScale> result(columns);
  tbb::parallel_for(std::size_t{0}, columns, [&](std::size_t column) {
    std::vector<TimeScale> scales;
    for (std::size_t first = 0; first < paths.size(); first += paths_per_arm)
      scales.push_back(scale_in_arm({&paths[first], paths_per_arm}, column, noise_factor * negligible));
    scales = most_informative(std::move(scales));
    const double longest = most_times_median * scales[scales.size() / 2].ideal;
    result[column] = *std::prev(std::ranges::upper_bound(scales, longest, {}, &TimeScale::ideal));
    for (const TimeScale& scale : scales) {
      if (scale.shows_periods && !scale.dies_down && scale.ideal > result[column].ideal &&
          scale.ideal < most_oscillating_times / most_times_median * longest)
        result[column] = scale;
    }
  });
  return result;
}

/// The horizons in use, and how many columns use each.
class SharedHorizons {
 public:
  explicit SharedHorizons(double limit) : limit_(limit) {}

  /// Returns a horizon that is in use if one suits, and else a new one.
  double join(const TimeScale& scale) {
    const bool any = scale.kind >= Kind::faint;
    std::optional<double> best;
    for (const auto& [horizon, users] : users_) {
      if (!any && (horizon < std::min(scale.shortest, limit_) || horizon > round_time_up(scale.longest))) continue;
      // Curves with a time scale take the closest fit; the others take the most used horizon.
      if (!best || (scale.kind != Kind::definite && users >= users_.at(*best))) best = horizon;
    }
    const double horizon =
        best.value_or(std::min(scale.kind == Kind::flat ? default_horizon : round_time_up(scale.ideal), limit_));
    ++users_[horizon];
    return horizon;
  }

 private:
  double limit_;
  std::map<double, std::size_t> users_;
};

std::vector<double> share_horizons(const std::vector<TimeScale>& scales, double limit) {
  std::vector<std::size_t> order(scales.size());
  std::iota(order.begin(), order.end(), 0);
  // The slowest choose first, since a longer horizon can suit a faster curve, but never the reverse.
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return std::pair(scales[i].kind, -scales[i].ideal); });
  SharedHorizons shared(limit);
  std::vector<double> horizons(scales.size());
  for (const std::size_t i : order) horizons[i] = shared.join(scales[i]);
  return horizons;
}

model::Grid resolving_grid(const Paths& paths, std::size_t column, double horizon, const GridOptions& given,
                           double negligible) {
  model::Grid grid{.time = horizon, .points = given.points.value_or(model::Grid{}.points)};
  for (const sim::Path& path : paths) {
    if (!given.points && started(path) && hull(path.curves[column]).magnitude() > noise_factor * negligible)
      grid.points = std::max(grid.points, points_needed(path.times, path.curves[column], grid.time));
  }
  return grid;
}

/// Explores the model as far as the step limit allows, and finds each column's time scale.
struct Lookahead {
  Lookahead(const sim::Arms& arms, std::span<const std::string> columns)
      : negligible(arms[0].engine->traits().negligible),
        paths(explore(arms, columns, farthest, usual_steps)),
        scales(time_scales(paths, columns.size(), negligible)) {
    const auto misses_action = [](const sim::Path& path) {
      return path.end == sim::Path::End::step_limit && std::ranges::any_of(path.actions, [&](const auto& action) {
               return action.is_fixed && action.time > late_share * path.times.back() && action.time < farthest;
             });
    };
    const bool is_unclear =
        paths[0].end == sim::Path::End::step_limit && !std::ranges::contains(scales, Kind::definite, &TimeScale::kind);
    const std::size_t affordable = std::max(most_work / std::max<std::size_t>(paths[0].step_cost, 1), least_steps);
    if (is_unclear || (std::ranges::any_of(paths, misses_action) && affordable > usual_steps)) {
      paths = explore(arms, columns, farthest, is_unclear ? most_steps : std::min(most_steps, affordable));
      scales = time_scales(paths, columns.size(), negligible);
    }
    for (const sim::Path& path : paths) {
      if (path.times.size() > affordable + 1) affordable_time = std::min(affordable_time, path.times[affordable]);
    }
    if (affordable_time < farthest) keep_first_stages(affordable_time);
  }

  /// Gives up the drifts and actions that lie past a time.
  void keep_first_stages(double limit) {
    for (TimeScale& scale : scales) {
      if (scale.shortest <= limit || scale.first_stage >= scale.shortest) continue;
      scale.ideal = scale.first_stage;
      scale.shortest = shortest_share * scale.ideal;
      scale.longest = std::max(scale.ideal, std::min(longest_factor * scale.ideal, limit));
    }
  }

  /// By arm.
  [[nodiscard]] std::vector<bool> dies_down(std::size_t column) const {
    if (paths.size() == paths_per_arm) return {scales[column].dies_down};
    std::vector<bool> all;
    for (std::size_t first = 0; first < paths.size(); first += paths_per_arm)
      all.push_back(scale_in_arm({&paths[first], paths_per_arm}, column, noise_factor * negligible).dies_down);
    return all;
  }

  [[nodiscard]] std::string failure_soon_after(double horizon) const {
    for (const sim::Path& path : paths) {
      if (path.end == sim::Path::End::failure && started(path) &&
          path.times.back() <= failure_warning_horizons * horizon)
        return path.failure;
    }
    return "";
  }

  /// Takes the median over the paths, since a spike may come only from the samples' being out of balance at first.
  [[nodiscard]] double spike_stage(std::size_t column, double horizon) const {
    std::vector<double> stages;
    for (const sim::Path& path : paths) {
      const bool is_clear = started(path) && hull(path.curves[column]).magnitude() > noise_factor * negligible;
      stages.push_back(is_clear ? features::spike_stage(TimeCourse(path.times, path.curves[column]), horizon)
                                : HUGE_VAL);
    }
    return median(std::move(stages));
  }

  /// Returns the shortest squeezed stage in any arm's nominal run, or infinity.
  [[nodiscard]] double squeezed_stage(std::size_t column, double horizon) const {
    double shortest = HUGE_VAL;
    for (std::size_t i = 0; i < paths.size(); i += paths_per_arm) {
      if (!started(paths[i])) continue;
      const TimeCourse course(paths[i].times, paths[i].curves[column]);
      shortest = std::min(shortest, features::squeezed_stage(course, actions_on(paths[i], column), horizon));
    }
    return shortest;
  }

  double negligible;
  Paths paths;
  std::vector<TimeScale> scales;
  double affordable_time = farthest;
};

std::vector<model::Grid> grids_at_given_time(const sim::Arms& arms, std::span<const std::string> columns,
                                             const GridOptions& given) {
  const double time = given.time.value();
  const Paths paths = given.points ? Paths{} : explore(arms, columns, time, most_steps);
  std::vector<model::Grid> grids;
  for (std::size_t column = 0; column < columns.size(); ++column)
    grids.push_back(resolving_grid(paths, column, time, given, arms[0].engine->traits().negligible));
  return grids;
}

std::vector<HorizonChoice> chosen_horizons(const Lookahead& lookahead, std::span<const std::string> columns,
                                           const GridOptions& given) {
  // A spike's horizon stretches less than others, or the grid would miss it.
  constexpr double longest_spike_factor = 1.5;
  const double limit = std::min(safe_horizon(lookahead.paths), round_time_down(lookahead.affordable_time));
  const std::vector<double> horizons = share_horizons(lookahead.scales, limit);
  SharedHorizons early(limit);
  std::vector<HorizonChoice> choices;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const TimeScale& scale = lookahead.scales[column];
    double horizon = horizons[column];
    if (const auto least = given.least_times.find(columns[column]); least != given.least_times.end()) {
      const double kept = given.may_shorten ? std::min(least->second, limit) : least->second;
      if (scale.kind >= Kind::faint || kept >= std::min(scale.shortest, horizon)) horizon = kept;
    }
    HorizonChoice& choice = choices.emplace_back(
        HorizonChoice{resolving_grid(lookahead.paths, column, horizon, given, lookahead.negligible)});
    choice.furthest = limit;
    choice.is_needed = scale.kind == Kind::definite;
    const double spike = std::min(lookahead.spike_stage(column, horizon), horizon);
    const bool hides_spike = spike < horizon / 2;
    const double stage = hides_spike ? std::min(spike, scale.first_stage) : lookahead.squeezed_stage(column, horizon);
    if ((scale.kind >= Kind::faint && !hides_spike) || stage > horizon) continue;
    const double shorter = early.join(
        {Kind::definite, shortest_share * stage, stage, (hides_spike ? longest_spike_factor : longest_factor) * stage});
    choice.second = resolving_grid(lookahead.paths, column, shorter, given, lookahead.negligible);
    if (hides_spike) std::swap(choice.grid, *choice.second);
  }
  return choices;
}

model::Grid commonest(const std::vector<model::Grid>& grids, const GridOptions& given) {
  model::Grid best{.time = given.time.value_or(default_horizon), .points = given.points.value_or(model::Grid{}.points)};
  std::map<double, std::pair<std::size_t, std::size_t>> users_and_points;
  for (const model::Grid& grid : grids) {
    auto& [users, points] = users_and_points[grid.time];
    ++users;
    points = std::max(points, grid.points);
  }
  std::size_t most_users = 0;
  for (const auto& [time, entry] : users_and_points) {
    if (entry.first >= most_users) best = {.time = time, .points = entry.second};
    most_users = std::max(most_users, entry.first);
  }
  return best;
}

}  // namespace

HorizonChoices choose_horizons(const sim::Arms& arms, std::span<const std::string> columns, const GridOptions& given) {
  const sim::EngineTraits& traits = arms[0].engine->traits();
  HorizonChoices result;
  if (given.time) result.columns.assign(columns.size(), {choose_grid(arms, columns, given)});
  if (traits.recorded) return result;
  const Lookahead lookahead(arms, columns);
  if (!given.time) result.columns = chosen_horizons(lookahead, columns, given);
  double longest = 0;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    // Noise can keep up an oscillation that the equations let die.
    if (!traits.may_be_noisy()) result.columns[column].dies_down = lookahead.dies_down(column);
    longest = std::max(longest, result.columns[column].longest());
  }
  for (const sim::Path::Action& action : lookahead.paths[0].actions) {
    if (action.is_fixed && action.time > 0 && !result.first_action && std::ranges::contains(action.reaches, true))
      result.first_action = action.time;
  }
  if (!traits.may_be_noisy()) result.failure = lookahead.failure_soon_after(longest);
  return result;
}

model::Grid choose_grid(const sim::Arms& arms, std::span<const std::string> columns, const GridOptions& given) {
  if (given.time) return commonest(grids_at_given_time(arms, columns, given), given);
  std::vector<model::Grid> grids;
  for (const HorizonChoice& choice : chosen_horizons(Lookahead(arms, columns), columns, given))
    grids.push_back(choice.grid);
  return commonest(grids, given);
}

}  // namespace propsynth::features
