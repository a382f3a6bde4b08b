#pragma once

#include "propsynth/features/summary.hpp"

namespace propsynth::report {

/// CSV with a row for each species, condition and measurement. One that does not exist has empty cells.
std::string measurement_table(std::span<const features::EnsembleSummary> summaries);

}  // namespace propsynth::report
