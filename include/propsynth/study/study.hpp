// The library's front door: each command of the program as a call. docs/library.md has examples.
#pragma once

#include "propsynth/model/traces.hpp"
#include "propsynth/report/csv.hpp"
#include "propsynth/study/listener.hpp"
#include "propsynth/study/results.hpp"
#include "propsynth/study/settings.hpp"
#include "propsynth/study/synthesizer.hpp"

namespace propsynth::study {

struct CheckSettings {
  std::vector<std::string> formulas;  ///< Checked along with the stored properties.
  std::vector<std::string> kinds;     ///< Of the properties to check. None means all.
  analysis::Renames renames;
  smc::Settings test;  ///< Its probability and threshold are replaced by the setup's.
};

struct DiffSettings {
  sim::Condition old_side;
  sim::Condition new_side;
  analysis::Renames renames;
};

struct CalibrationSettings {
  std::vector<model::Unknown> unknowns;  ///< They win over the table's.
  std::optional<std::filesystem::path> parameter_table;
  std::vector<std::string> kinds;
  std::optional<std::uint64_t> most_evaluations;
  /// Asked often, on any thread. If it says yes, the best values so far are certified.
  std::function<bool()> must_stop = [] { return false; };
  /// Where the caller means to save the fitted model. The result then has its text.
  std::optional<std::filesystem::path> written_model;
  bool is_plotted = false;  ///< The verdicts are to have the arms that `report::check_html` draws.
};

/// With neither count, the unperturbed model.
struct SimulationSettings {
  std::optional<std::uint64_t> samples;
  std::optional<std::uint64_t> sample;  ///< Only this one.
  bool summary = false;                 ///< The mean and standard deviation of the samples.
};

struct EvaluationSettings {
  std::vector<std::string> parameters;    ///< Ids of constants, or of species for their initial values.
  std::vector<std::vector<double>> rows;  ///< Each with a value for each parameter. None stands for the model's own.
  std::vector<std::string> formulas;
  std::vector<std::string> measurements;  ///< Such as `max(A)` or `auc(A)/auc(B)`.
  /// For each row, the samples that `check` would see first. Without a number, the unperturbed model or all traces.
  std::optional<std::uint64_t> samples;
};

/// Reads a model, and says what is worth knowing about its file.
model::Model read_model(const std::filesystem::path& file, const Settings& settings = {},
                        const Listener& listener = {});

/// Reads a properties file or a list of formulas, and warns of what is not understood.
properties::Document read_properties(const std::filesystem::path& file, const Listener& listener = {});

/// A model or recorded traces, and the settings to study them with. No call writes a file or depends on an earlier
/// one. Calls throw InputError, AnalysisError and Cancelled.
///
/// Studies share no state, so each may have its own thread. One study, with its copies, takes one call at a time.
class Study {
 public:
  explicit Study(const std::filesystem::path& model, const Settings& settings = {}, const Listener& listener = {});
  /// From `io::read_traces`. A model without runs is simulated.
  explicit Study(model::Traces source, Settings settings = {}, Listener listener = {});

  [[nodiscard]] const model::Model& model() const { return source_->model; }

  [[nodiscard]] SynthesisResult synthesize(const Synthesizer& synthesizer) const;

  /// The stored setup stands in for whatever the settings do not give.
  [[nodiscard]] Verdicts check(properties::Document stored, const CheckSettings& options = {}) const;

  /// Checks, and refits the synthesized properties that fail. Kinds, slack and a forced template are the stored ones.
  [[nodiscard]] UpdateResult update(properties::Document stored, const CheckSettings& options = {},
                                    SynthesisSettings synthesis = {}) const;

  /// The smallest change to each reaction and constant that the properties notice. The test is the default one.
  [[nodiscard]] analysis::Coverage coverage(properties::Document stored, const CheckSettings& options = {}) const;
  /// This study's model is the old revision.
  [[nodiscard]] Verdicts diff(model::Model revised, const Synthesizer& synthesizer,
                              const DiffSettings& options = {}) const;

  [[nodiscard]] CalibrationResult calibrate(properties::Document wanted, const CalibrationSettings& options) const;

  /// As CSV, a piece at a time.
  void simulate(const report::Sink& sink, const SimulationSettings& options = {}) const;

  /// Each sample's draws, verdicts, robustness and measurements: one result for each condition, or a single one.
  [[nodiscard]] std::vector<EvaluationResult> evaluate(const EvaluationSettings& options) const;

 private:
  /// The same study, with the columns among these that are expressions.
  [[nodiscard]] Study observing(std::span<const std::string> columns) const;
  void require_model(std::string_view purpose) const;

  std::shared_ptr<const model::Traces> source_;
  Settings settings_;
  Listener listener_;
  std::filesystem::path file_;  ///< Empty unless the study read the model itself.
};

}  // namespace propsynth::study
