#pragma once

#include <string>

#include "propsynth/logic/signal.hpp"

namespace propsynth::analysis {

struct Explanation {
  std::string text;
  double moment = 0;  ///< At which the value that it gives is taken, or 0 if it gives none.
};

/// Which part of a formula a trajectory fails, and by how much: "X's peak is 412, expected 284 to 313".
Explanation explain(const logic::Formula& formula, const logic::Signal& signal, std::string_view time_unit);

}  // namespace propsynth::analysis
