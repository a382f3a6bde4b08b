#include "propsynth/synth/horizon.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "propsynth/error.hpp"
#include "rounding.hpp"
#include "time_scale.hpp"

namespace propsynth::synth {
namespace {

using Kind = TimeScale::Kind;
using Paths = std::vector<sim::Path>;

constexpr double farthest = 1e10;
// Every sample will take about as many steps as the horizon took here, so these also bound the cost of synthesis.
constexpr std::size_t usual_steps = 4'000;
constexpr std::size_t most_steps = 25'000;

constexpr std::size_t paths_per_arm = 3;

/// In each arm the nominal model, then two samples: these can move while the nominal model sits at an equilibrium.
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
  if (std::ranges::none_of(paths, started)) {
    throw AnalysisError(fmt::format("the model cannot be integrated: {}",
                                    paths[0].failure.empty() ? "time does not advance" : paths[0].failure));
  }
  double horizon = farthest;
  for (const sim::Path& path : paths) {
    if (!started(path) || path.end == sim::Path::End::horizon) continue;
    horizon = std::min(horizon, path.times.back() * (path.end == sim::Path::End::failure ? 0.8 : 1));
  }
  return round_time_down(horizon);
}

/// Those that have most say, quickest first.
std::vector<TimeScale> leading(std::vector<TimeScale> scales) {
  const Kind kind = std::ranges::min(scales, {}, &TimeScale::kind).kind;
  std::erase_if(scales, [&](const TimeScale& scale) { return scale.kind > std::max(kind, Kind::endless); });
  std::ranges::sort(scales, {}, &TimeScale::ideal);
  return scales;
}

TimeScale scale_in_arm(std::span<const sim::Path> paths, std::size_t column, double faint_range) {
  std::vector<TimeScale> scales;
  for (const sim::Path& path : paths) {
    // A sample that only returns to the nominal value moves by as much as it was perturbed.
    const double faint_share = &path == paths.data() ? 0.04 : 0.25;
    if (started(path)) scales.push_back(time_scale(path.times, path.curves[column], faint_share, faint_range));
  }
  if (scales.empty()) return {};
  scales = leading(std::move(scales));
  return scales[scales.size() / 2];
}

/// For each column, the slowest of the arms, unless that would squeeze most of the others.
std::vector<TimeScale> time_scales(const Paths& paths, std::size_t columns, double negligible) {
  std::vector<TimeScale> result(columns);
  tbb::parallel_for(std::size_t{0}, columns, [&](std::size_t column) {
    std::vector<TimeScale> scales;
    for (std::size_t first = 0; first < paths.size(); first += paths_per_arm)
      scales.push_back(scale_in_arm({&paths[first], paths_per_arm}, column, 10 * negligible));
    scales = leading(std::move(scales));
    const double longest = 5 * scales[scales.size() / 2].ideal;
    result[column] = *std::prev(std::ranges::upper_bound(scales, longest, {}, &TimeScale::ideal));
  });
  return result;
}

/// The horizons in use, and how many columns use each.
class SharedHorizons {
 public:
  explicit SharedHorizons(double limit) : limit_(limit) {}

  /// A horizon in use if one suits, and else a new one.
  double join(const TimeScale& scale) {
    const bool any = scale.kind >= Kind::faint;
    std::optional<double> best;
    for (const auto& [horizon, users] : users_) {
      if (!any && (horizon < std::min(scale.shortest, limit_) || horizon > round_time_up(scale.longest))) continue;
      // Curves with a time scale take the closest fit; the others go with the crowd.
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
  // Slowest first: a faster curve can often live with a longer horizon, but never the reverse.
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return std::pair(scales[i].kind, -scales[i].ideal); });
  SharedHorizons shared(limit);
  std::vector<double> horizons(scales.size());
  for (const std::size_t i : order) horizons[i] = shared.join(scales[i]);
  return horizons;
}

std::vector<model::Grid> refine(const Paths& paths, const std::vector<double>& horizons,
                                std::optional<std::size_t> points, double negligible) {
  std::vector<model::Grid> grids;
  for (std::size_t column = 0; column < horizons.size(); ++column) {
    model::Grid& grid = grids.emplace_back(model::Grid{.time = horizons[column]});
    for (const sim::Path& path : paths) {
      if (started(path) && hull(path.curves[column]).magnitude() > 10 * negligible)
        grid.points = std::max(grid.points, points_needed(path.times, path.curves[column], grid.time));
    }
    grid.points = points.value_or(grid.points);
  }
  return grids;
}

std::vector<model::Grid> grids_by_column(const sim::Arms& arms, std::span<const std::string> columns,
                                         const GridOptions& given) {
  if (given.time) {
    const Paths paths = given.points ? Paths{} : explore(arms, columns, *given.time, most_steps);
    return refine(paths, std::vector(columns.size(), *given.time), given.points,
                  arms[0].engine->character().negligible);
  }
  Paths paths = explore(arms, columns, farthest, usual_steps);
  double limit = safe_horizon(paths);
  std::vector<TimeScale> scales = time_scales(paths, columns.size(), arms[0].engine->character().negligible);
  if (paths[0].end == sim::Path::End::step_limit && std::ranges::count(scales, Kind::definite, &TimeScale::kind) == 0) {
    paths = explore(arms, columns, farthest, most_steps);
    limit = safe_horizon(paths);
    scales = time_scales(paths, columns.size(), arms[0].engine->character().negligible);
  }
  return refine(paths, share_horizons(scales, limit), given.points, arms[0].engine->character().negligible);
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

std::vector<model::Grid> choose_grids(const sim::Arms& arms, std::span<const std::string> columns,
                                      const GridOptions& given) {
  std::vector<model::Grid> grids = grids_by_column(arms, columns, given);
  if (given.time) std::ranges::fill(grids, commonest(grids, given));
  return grids;
}

model::Grid choose_grid(const sim::Arms& arms, std::span<const std::string> columns, const GridOptions& given) {
  return commonest(grids_by_column(arms, columns, given), given);
}

}  // namespace propsynth::synth
