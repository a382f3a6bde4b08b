// Mutation testing: which changes to a model its properties would notice. docs/coverage.md describes it.
#pragma once

#include <stop_token>

#include "propsynth/analysis/check.hpp"
#include "propsynth/model/model.hpp"

namespace propsynth::analysis {

struct Detection {
  double factor = 1;
  std::string property;  ///< The id of a result that is violated there.
};

/// A reaction, a rate rule or a constant.
struct Element {
  std::string id;
  std::string name;
  std::string_view kind;
  std::optional<Detection> down;  ///< Missing if not even a tenth of it is noticed.
  std::optional<Detection> up;

  /// The smaller of the two changes, or null.
  [[nodiscard]] const Detection* finest() const;
};

struct Coverage {
  properties::ModelReference model;
  std::vector<Element> elements;     ///< In the model's order, with the constants last.
  std::vector<std::string> inert;    ///< The constants that are 0, or that nothing which changes depends on.
  std::vector<std::string> failing;  ///< The properties that are left out, since they fail on the model as it is.

  [[nodiscard]] std::size_t guarded() const;
  [[nodiscard]] double covered() const;
};

/// Is told how many of the steps are done.
using StepProgress = std::function<void(std::size_t done, std::size_t total)>;

/// `check` is of the properties on the unchanged model. Throws AnalysisError if the model has nothing to change.
Coverage coverage(const model::Model& model, const Check& check, const std::stop_token& stop = {},
                  const StepProgress& progress = {});

/// A quick estimate from a few samples, for the reactions that can act on the species which the document analysed.
properties::Exercise exercise(const model::Model& model, const properties::Document& document,
                              const std::stop_token& stop = {});

}  // namespace propsynth::analysis
