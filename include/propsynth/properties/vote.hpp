#pragma once

#include <string>

namespace propsynth::properties {

/// The classifier's opinion of one shape.
struct Vote {
  std::string shape;      ///< A template id.
  int votes = 0;          ///< Curves for which it is the likeliest shape.
  double confidence = 0;  ///< Mean probability over the curves, rounded so that it is repeatable.
};

}  // namespace propsynth::properties
