#pragma once

#include "baseline.hpp"

namespace propsynth::analysis {

/// A stable state or cycle other than the one that the model reaches as it stands.
struct OtherAttractor {
  sim::Values start;    ///< A point of it.
  std::string species;  ///< The column that tells it best from the nominal one.
  double level = 0;     ///< Of that column, on average.
  double nominal_level = 0;
  bool is_cycle = false;
  bool is_nominal_cycle = false;
  double time = 0;  ///< By which both have been reached.
};

/// Runs the model from starts all over its conserved totals. A state counts only if runs from nearby return to it, so
/// that where a model merely stops is not taken for one. `horizon` is a time in which the nominal run shows what it
/// does.
/// If there is a `hint`, that is the only start.
std::vector<OtherAttractor> other_attractors(const Baseline& baseline, std::span<const std::string> columns,
                                             double horizon, const std::stop_token& stop, const sim::Values& hint = {});

/// "with A at 480 and not at 49"
std::string contrast_of(const OtherAttractor& found);

}  // namespace propsynth::analysis
