#pragma once

#include "propsynth/analysis/diff.hpp"

namespace propsynth::analysis {

/// Its change of shape and its largest differences, in words. Empty if there are none.
std::string describe(const Change& change, std::string_view time_unit);

}  // namespace propsynth::analysis
