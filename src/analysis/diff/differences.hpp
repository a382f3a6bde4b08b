#pragma once

#include "propsynth/analysis/diff.hpp"

namespace propsynth::analysis {

/// How two populations of one species differ. Traits that moved by under 2% are left out.
std::vector<Difference> differences(const features::CurveFeatures& before, const features::CurveFeatures& after);

/// Its change of shape and its largest differences, in words. Empty if there are none.
std::string describe(const Change& change, std::string_view time_unit);

}  // namespace propsynth::analysis
