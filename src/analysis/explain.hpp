#pragma once

#include <string>

#include "propsynth/logic/signal.hpp"

namespace propsynth::analysis {

/// Which part of a formula a trajectory fails, and by how much: "X's peak is 412, expected 284 to 313".
std::string explain(const logic::Formula& formula, const logic::Signal& signal, std::string_view time_unit);

}  // namespace propsynth::analysis
