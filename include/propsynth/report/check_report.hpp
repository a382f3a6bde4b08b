#pragma once

#include <string>

#include "propsynth/analysis/check.hpp"

namespace propsynth::report {

std::string check_json(const analysis::Check& check);

/// For the terminal: a line for each property, the formula of each that does not hold, and the totals.
std::string check_summary(const analysis::Check& check, bool colour);

}  // namespace propsynth::report
