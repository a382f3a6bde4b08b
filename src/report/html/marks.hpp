#pragma once

#include "propsynth/logic/signal.hpp"

namespace propsynth::report {

/// A band of a formula, where it applies. A side that is open is infinite.
struct Mark {
  logic::Window times;
  double low = 0;
  double high = 0;
  bool throughout = false;  ///< The curve must stay in it, and not only touch it.
  bool is_missed = false;
};

/// The bands on one column, with nested windows placed as they fall on one trajectory.
std::vector<Mark> marks_of(const logic::Formula& formula, const std::string& column, const logic::Signal& signal);

}  // namespace propsynth::report
