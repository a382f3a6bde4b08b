#pragma once

#include <map>
#include <span>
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

/// Throws InputError unless the id is plain, and the model states its value and does not compute it.
void require_adjustable(const Model& model, const std::string& id);

/// With other nominal values, in place of any initial assignments.
Model with_values(Model model, const std::map<std::string, double>& values);

/// The same for a row, which has a value for each id.
Model with_values(Model model, std::span<const std::string> ids, std::span<const double> row);

}  // namespace propsynth::model
