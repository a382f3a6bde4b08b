#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "propsynth/model/trajectories.hpp"
#include "propsynth/sim/engine.hpp"

// SBML carries no horizon, so one is read off the dynamics: until a curve settles, or for a few of its periods, and
// past whatever the model does by the clock.
namespace propsynth::features {

/// The sizes that a chosen grid may have, from coarsest to finest.
inline constexpr std::array<std::size_t, 4> point_counts{201, 401, 1001, 2001};

/// The parts of a grid that the caller fixes. The rest is chosen.
struct GridOptions {
  std::optional<double> time;
  std::optional<std::size_t> points;          ///< Claims are then about these observations, and not the whole curve.
  std::map<std::string, double> least_times;  ///< By column: a horizon to keep unless the curve needs a longer one.
  bool may_shorten = true;                    ///< Even `least_times` are cut if samples fail before them.
  double start = 0;                           ///< Of the part that is described. It needs a `time`.
};

/// The grids that show one column best.
struct HorizonChoice {
  model::Grid grid;  ///< For its shape and guards.
  /// For more guards, where one grid cannot show everything. It is shorter if `grid` squeezes a first stage into a few
  /// points, and longer if `grid` is kept short to resolve a spike.
  std::optional<model::Grid> second;
  bool is_needed = false;      ///< The curve has a time scale, so that not just any horizon would do.
  double furthest = HUGE_VAL;  ///< Past this, samples fail or take too much work.
  /// By arm: its swings shrink to nothing by themselves. Empty for noise and for traces.
  std::vector<bool> dies_down;

  [[nodiscard]] double longest() const { return std::max(grid.time, second.value_or(grid).time); }
};

struct HorizonChoices {
  std::vector<HorizonChoice> columns;
  std::string failure;  ///< When and why the model stops integrating, if that is soon after the longest horizon.
  std::optional<double> first_action;  ///< The first set time after 0 at which the model acts, if it has one.
};

/// A column gets the same grids in all arms. Columns share a few round horizons, and a grid has more than 201 points
/// only where a peak would fall between them. With `time` given, all grids are the same. Throws AnalysisError if a
/// horizon has to be chosen and the model fails to integrate from the start.
HorizonChoices choose_horizons(const sim::Arms& arms, std::span<const std::string> columns,
                               const GridOptions& given = {});

/// One grid for all columns: the horizon that most of them would get, with points for the sharpest of those.
model::Grid choose_grid(const sim::Arms& arms, std::span<const std::string> columns, const GridOptions& given = {});

}  // namespace propsynth::features
