#pragma once

#include <optional>
#include <string>
#include <vector>

#include "console.hpp"
#include "options.hpp"
#include "propsynth/model/model.hpp"
#include "propsynth/properties/document.hpp"
#include "propsynth/sim/ode_engine.hpp"

namespace propsynth::cli {

/// What every command starts from: the model, read and compiled as the options say.
class Job {
 public:
  Job(const Options& options, const Console& console, const properties::Setup& stored = {});

  [[nodiscard]] const model::Model& model() const { return model_; }
  [[nodiscard]] const sim::OdeEngine& engine() const { return engine_; }
  /// What --species selects.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  /// With no properties yet. Its setup has a time if the options, the stored setup or the model give one.
  [[nodiscard]] properties::Document document() const;

 private:
  model::Model model_;
  std::vector<std::string> columns_;
  properties::Setup setup_;
  sim::OdeEngine engine_;
};

}  // namespace propsynth::cli
