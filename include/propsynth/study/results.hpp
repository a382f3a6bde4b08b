// What the calls of a study return. `report` puts them into words and files.
#pragma once

#include "propsynth/analysis/coverage.hpp"
#include "propsynth/report/check_report.hpp"
#include "propsynth/report/synthesis_summary.hpp"

namespace propsynth::study {

struct SynthesisResult {
  synth::Synthesis synthesis;
  synth::Options options;  ///< That it was made with.
  report::SynthesisContext context;
  properties::Document blank;  ///< The model and the setup.
  std::shared_ptr<const model::Model> model;

  /// The properties file. Throws AnalysisError, with the first species' reason, if nothing could be certified.
  [[nodiscard]] properties::Document document() const {
    properties::Document result = blank;
    store(synthesis, result);
    analysis::record_identities(result, *model);
    return result;
  }
};

/// Of a check, a diff or a calibration.
struct Verdicts {
  analysis::Check check;
  std::vector<analysis::Change> changes;             ///< Of a diff.
  std::optional<analysis::Calibration> calibration;  ///< Of a calibration.

  std::vector<analysis::Edit> edits;  ///< Of a diff.
  // For plots.
  std::shared_ptr<const model::Model> model;
  sim::Arms arms;
  sim::Arms arms_before;  ///< Of a calibration.

  [[nodiscard]] bool all_hold() const { return check.all_hold(); }

  /// Refers to these verdicts.
  [[nodiscard]] report::CheckReport report() const& {
    return {.check = check,
            .changes = changes,
            .calibration = calibration ? &*calibration : nullptr,
            .checked = {model.get(), arms, arms_before},
            .edits = edits};
  }
  void report() && = delete;
};

struct UpdateResult {
  Verdicts verdicts;  ///< Of the properties as they now are.
  properties::Document document;
  analysis::Update update;
  bool is_restated = false;  ///< The document has new names, units or settings.

  [[nodiscard]] bool has_changed() const { return is_restated || !update.empty(); }
};

struct CalibrationResult {
  Verdicts verdicts;
  std::string written_model;  ///< SBML, if it was asked for.
};

struct EvaluationResult {
  std::string condition;
  std::vector<std::string> drawn;  ///< The ids of the draws.
  /// Sample s of row r is number `r * samples + s`. Formulas and measurements are in the order asked.
  smc::Evaluations evaluations;
};

}  // namespace propsynth::study
