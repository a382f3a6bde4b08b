#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "propsynth/model/trajectories.hpp"
#include "propsynth/properties/document.hpp"
#include "propsynth/sim/engine.hpp"

namespace propsynth::features {

/// How many samples an `EnsembleSummary` is made of.
inline constexpr std::size_t pilot_samples = 32;

/// A species' population, to be drawn or compared. The curves are empty if no sample could be integrated.
struct EnsembleSummary {
  std::string species;
  model::Grid grid;
  std::vector<double> curve;  ///< The most central sample. Like those below, it may have only every few of the points.
  bool moves = false;         ///< By more than the population spreads.
  std::vector<double> low;
  std::vector<double> median;
  std::vector<double> high;
  /// The medians of those that most samples have. A population that does not move has no times but a period.
  logic::Figures figures;
  logic::Figures least;  ///< Of any sample.
  logic::Figures greatest;
  logic::Figures first_sample;  ///< For comparing species, since samples drift apart in phase.
  std::string condition;
  std::string name;
  std::string behaviour;  ///< As in `properties::Measurements`.
  double origin = 0;      ///< Where the part that was asked for begins. In words, moments count from here.
  double start = 0;       ///< The curves go from this time to the grid's end.

  [[nodiscard]] logic::Figures since_origin() const { return figures.since(origin); }
  /// Without the times on which samples disagree severalfold, whose medians could jump at the least change.
  [[nodiscard]] properties::Measurements measurements() const;
};

/// Whether the highest value, or the lowest, stands out from both ends of a curve that does not oscillate.
bool has_peak(const logic::Figures& figures);
bool has_dip(const logic::Figures& figures);

/// A column on its own grid.
struct Probe {
  std::string column;
  model::Grid grid;
  bool is_whole = false;  ///< What lies between the points is looked at too.
  double start = 0;       ///< The time at which the grid begins.
};

/// From a time to the end of a grid, with as many points.
Probe probe_from(double start, const std::string& column, const model::Grid& grid);

/// Summarizes each probe from a few samples, which are the same for every seed.
std::vector<EnsembleSummary> survey(const sim::Engine& engine, std::span<const Probe> probes);

}  // namespace propsynth::features
