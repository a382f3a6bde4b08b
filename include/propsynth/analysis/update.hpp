#pragma once

#include <string>
#include <vector>

#include "propsynth/analysis/check.hpp"
#include "propsynth/model/model.hpp"
#include "propsynth/synth/synthesize.hpp"

namespace propsynth::analysis {

/// By property id.
struct Update {
  std::vector<std::string> refitted;
  std::vector<std::string> added;
  std::vector<std::string> removed;
  features::TimeBySpecies unreached;             ///< As in `synth::Synthesis`.
  std::optional<properties::Exercise> exercise;  ///< If it was counted again.

  [[nodiscard]] bool empty() const { return refitted.empty() && added.empty() && removed.empty(); }
};

/// Refits the synthesized properties that failed a check, to horizons that are no shorter, and adds those of new
/// species. Leaves every other entry as it is. `options` is called only if there is something to fit, and gives the
/// templates and the classifier.
Update update(properties::Document& document, const Check& check, const model::Model& model, const sim::Arms& arms,
              const std::function<synth::Options()>& options);

}  // namespace propsynth::analysis
