#pragma once

#include <map>
#include <string>

#include "propsynth/model/model.hpp"

namespace propsynth::model {

/// A nominal value that is to be found.
struct Unknown {
  std::string id;
  double low = 0;
  double high = 0;

  /// The value that is this share of the way through the range, on a log scale if the range is positive.
  [[nodiscard]] double at(double share) const;
  /// Throws InputError unless the range has a width and the model has such a value.
  void validate(const Model& model) const;
};

/// With other nominal values, in place of any initial assignments.
Model with_values(Model model, const std::map<std::string, double>& values);

}  // namespace propsynth::model
