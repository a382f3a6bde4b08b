// A scan in words.
#pragma once

#include <span>
#include <string>

#include "propsynth/features/summary.hpp"

namespace propsynth::report {

struct Dose {
  const features::EnsembleSummary* summary;  ///< Its condition is `ID=VALUE`.
  std::string_view shape;
};

/// Where the shape changes along a scan, and how the timing moves.
std::string shapes_and_times(std::span<const Dose> doses, std::string_view time_unit);

/// "final level"
std::string_view response_name(const properties::DoseResponse& response);

/// "final level 0 → 5, EC50 0.2, Hill coefficient 4.9", or why there are no such figures.
std::string response_words(const properties::DoseResponse& response);

/// For ranking: a large change of a level that lasts comes before one of a peak, and then the steeper fit.
std::pair<bool, double> interest_of(const properties::DoseResponse& response);

/// A sentence on the most interesting of the fitted responses, or nothing.
std::string steepest_line(std::span<const properties::DoseResponse> responses,
                          const std::map<std::string, std::string>& names);

}  // namespace propsynth::report
