#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "propsynth/model/trajectories.hpp"
#include "propsynth/sim/engine.hpp"

// SBML carries no horizon, so one is read off the dynamics: until a curve settles, or for a few of its periods.
namespace propsynth::synth {

/// What the user has fixed. The rest is chosen.
struct GridOptions {
  std::optional<double> time;
  std::optional<std::size_t> points;
};

/// A grid for each column, the same in all arms. Columns share a few round horizons, and a grid has more than 201
/// points only where a peak would fall between them. With `time` given, all grids are the same. Throws AnalysisError if
/// a horizon has to be chosen and the model fails to integrate from the start.
std::vector<model::Grid> choose_grids(const sim::Arms& arms, std::span<const std::string> columns,
                                      const GridOptions& given = {});

/// One grid for all columns: the horizon that most of them would get, with points for the sharpest of those.
model::Grid choose_grid(const sim::Arms& arms, std::span<const std::string> columns, const GridOptions& given = {});

}  // namespace propsynth::synth
