#pragma once

#include <optional>
#include <string>
#include <vector>

#include "synth/budget.hpp"
#include "synth/fit/pool.hpp"
#include "synth/templates/holes.hpp"

namespace propsynth::synth {

/// When samples are beyond a threshold for the first or last time.
struct Passage {
  Threshold threshold;
  std::vector<float> times;  ///< By sample. NaN for the few that never are.
  Interval span;             ///< Of the times.
};

/// A regular oscillation.
struct Cycles {
  double level = 0;                       ///< Every cycle rises through it.
  std::vector<std::vector<float>> rises;  ///< By sample, the times after the first transient.
  double start = 0;                       ///< When that transient is over.
  Interval period;
  Interval late;  ///< The times of the last full cycle.
  Interval crest;
  Interval valley;
};

/// A population that ends at two levels.
struct Split {
  Interval apart;  ///< The times at which each sample is at one of them.
  Interval lower;
  Interval upper;
  double lower_share = 0;
  double upper_share = 0;
  std::size_t samples = 0;  ///< How many samples the shares were counted on.
};

/// What guards and relations need to know of a pool, so that the pool itself can be freed.
struct Measures {
  std::string species;
  model::Grid grid;    ///< Claims are certified on this grid.
  double spacing = 0;  ///< Of the pool, whose grid may be coarser.
  const Profile* profile = nullptr;
  std::size_t forgiven = 0;  ///< How many samples may lack a measurement.
  std::vector<Interval> envelope;
  Interval start;
  Interval highest;
  Interval lowest;
  std::optional<Passage> onset;     ///< Half of the way from the start to the furthest point.
  std::optional<Passage> recovery;  ///< Half of the way from there to the end.
  std::optional<Passage> peak;      ///< Of the level that all samples' single peaks reach.
  std::vector<float> peak_times;
  std::optional<Cycles> cycles;
  std::optional<Split> split;
  bool is_splitting = false;    ///< Most samples have gone one of two ways, but too many are still on the way.
  std::size_t severalfold = 0;  ///< How many samples move severalfold.
};

Measures measure(const std::string& species, const model::Grid& grid, const Pool& pool, const Budget& budget);

/// Measured times with room for fresh samples, for an error of `spacing` and for `slack`, as points of the grid.
Interval widen_times(Interval times, double spacing, const Profile& profile, double slack, const model::Grid& grid);

/// Measured levels with room for fresh samples, for the solver's error and for `slack`, rounded outward.
Interval widen_levels(Interval levels, const Profile& profile, double slack);

}  // namespace propsynth::synth
