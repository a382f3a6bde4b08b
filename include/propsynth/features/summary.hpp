#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "propsynth/model/trajectories.hpp"
#include "propsynth/sim/engine.hpp"

namespace propsynth::features {

/// How many samples an `EnsembleSummary` is made of.
inline constexpr std::size_t pilot_samples = 32;

/// The numbers that a modeller would read off a curve. Each is the median over some samples.
struct CurveFeatures {
  double initial = 0;
  double final = 0;
  double highest = 0;
  double lowest = 0;
  std::optional<double> peak_time;  ///< If there is a peak that stands out from both ends.
  std::optional<double> half_time;  ///< When it is half of the way to its furthest point.
  std::optional<double> period;     ///< If it oscillates to the end.
  std::optional<double> amplitude;  ///< Of its last swing, from trough to peak.
};

/// A species' population, to be drawn or compared. The curves are empty if no sample could be integrated.
struct EnsembleSummary {
  std::string species;
  model::Grid grid;
  std::vector<double> curve;  ///< The most central sample. Like those below, it may have only every few of the points.
  bool moves = false;         ///< By more than the population spreads.
  std::vector<double> low;
  std::vector<double> median;
  std::vector<double> high;
  CurveFeatures features;
  std::string condition;
};

/// A column on its own grid.
struct Probe {
  std::string column;
  model::Grid grid;
  bool is_whole = false;  ///< What lies between the points is looked at too.
  double start = 0;       ///< The time at which the grid begins.
};

/// Summarizes each probe from a few samples, which are the same for every seed.
std::vector<EnsembleSummary> survey(const sim::Engine& engine, std::span<const Probe> probes);

}  // namespace propsynth::features
