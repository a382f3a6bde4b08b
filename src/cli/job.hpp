#pragma once

#include <optional>
#include <string>
#include <vector>

#include "console.hpp"
#include "options.hpp"
#include "propsynth/model/model.hpp"
#include "propsynth/model/traces.hpp"
#include "propsynth/properties/document.hpp"
#include "propsynth/sim/engine.hpp"

namespace propsynth::cli {

/// Reads a model and says what is worth knowing about its file.
model::Model load_model(const std::filesystem::path& file, const Options& options, const Console& console);

/// Reads a properties file, and warns of what is not understood.
properties::Document load_properties(const std::filesystem::path& file, const Console& console);

/// The model that the options name, with no runs, or else their traces.
model::Traces load_source(const Options& options, const Console& console);

/// What --species selects. Says what inexact patterns matched.
std::vector<std::string> select_species(const model::Model& model, const Options& options, const Console& console);

/// `stored` as the options change it. It has a time if they, it or the model give one.
properties::Setup setup_for(const model::Model& model, const Options& options, const properties::Setup& stored);

/// What every command starts from: a model, compiled as the options say, or recorded runs.
class Job {
 public:
  Job(model::Traces source, const Options& options, const Console& console, const properties::Setup& stored = {});

  [[nodiscard]] const model::Model& model() const { return model_; }
  [[nodiscard]] const sim::Arms& arms() const { return arms_; }
  [[nodiscard]] bool nothing_varies() const;
  /// With no properties yet. Its setup has a time if the options, the stored setup or the model give one.
  [[nodiscard]] properties::Document document() const;

 private:
  void compile(const Console& console);
  void replay(model::Traces traces, const Options& options);

  model::Model model_;

  properties::Setup setup_;
  sim::Arms arms_;
};

}  // namespace propsynth::cli
