#pragma once

#include <span>
#include <string>

#include "propsynth/features/summary.hpp"

namespace propsynth::report {

struct Dose {
  const features::EnsembleSummary* summary;  ///< Its condition is `ID=VALUE`.
  std::string_view shape;
};

/// The figures of one dose: "peak 5 at 3 min, ends at 2".
std::string figures(const features::CurveFeatures& features, std::string_view time_unit);

/// Where the shape changes along a scan, and how peak and timing move.
std::string dose_response(std::span<const Dose> doses, std::string_view time_unit);

}  // namespace propsynth::report
