#pragma once

#include <string>
#include <vector>

#include "propsynth/model/model.hpp"

namespace propsynth::model {

/// One recorded run.
struct Trace {
  std::string origin;  ///< Its file, and its number there if that has several.
  std::string condition;
  std::vector<double> times;                ///< From 0, and never decreasing.
  std::vector<std::vector<double>> curves;  ///< By column.
};

struct Traces {
  /// Stands in for the model. Quantity i + 1 is column i.
  Model model;
  std::vector<Trace> runs;
};

}  // namespace propsynth::model
