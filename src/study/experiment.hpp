#pragma once

#include "propsynth/study/study.hpp"

namespace propsynth::study {

/// The columns that the settings select. Says what inexact patterns matched.
std::vector<std::string> select_species(const model::Model& model, const Settings& settings, const Listener& listener);

/// The patterns among the settings' species that match nothing, and so may be expressions.
std::vector<std::string> unmatched(const model::Model& model, const Settings& settings);

/// All that some properties and formulas read, under its new name.
std::vector<std::string> columns_of(const properties::Document& stored, std::span<const std::string> formulas = {},
                                    const analysis::Renames& renames = {});

/// For `analysis::CheckOptions::synthesized_span`.
inline std::optional<logic::Window> span_of(const properties::Setup& stored) {
  return stored.time.transform([&](double time) { return logic::Window{stored.start, time}; });
}

/// What every call starts from: a model that is compiled for a setup, or recorded runs.
class Experiment {
 public:
  /// The setup is `stored` as the settings change it.
  Experiment(std::shared_ptr<const model::Traces> source, const Settings& settings, const Listener& listener,
             const properties::Setup& stored = {});

  [[nodiscard]] const model::Model& model() const { return source_->model; }
  [[nodiscard]] std::shared_ptr<const model::Model> shared_model() const { return {source_, &model()}; }
  [[nodiscard]] const sim::Arms& arms() const { return arms_; }
  [[nodiscard]] const properties::Setup& setup() const { return setup_; }
  [[nodiscard]] bool nothing_varies() const;

  /// With no properties yet.
  [[nodiscard]] properties::Document document() const;
  [[nodiscard]] Verdicts verdicts(analysis::Check check) const;

 private:
  void compile(const Listener& listener);
  void replay(const Settings& settings);

  std::shared_ptr<const model::Traces> source_;
  properties::Setup setup_;
  sim::Arms arms_;
};

/// A synthesizer's options, with progress that goes to the listener.
synth::Options synthesis_options(const Synthesizer& synthesizer, const Listener& listener);

}  // namespace propsynth::study
