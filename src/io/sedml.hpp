#pragma once

#include <optional>
#include <string>
#include <vector>

#include "xml.hpp"

namespace propsynth::io {

/// The first time course of a SED-ML file.
class Experiment {
 public:
  /// Empty if the file has no time course.
  static std::optional<Experiment> read(Xml sedml);

  /// Where the model is, as the file refers to it.
  [[nodiscard]] const std::string& model_source() const { return model_source_; }
  [[nodiscard]] double horizon() const { return horizon_; }
  /// Makes the experiment's changes to a model. Throws InputError for one that does not fit it.
  void change(Xml& model) const;
  /// What was taken from the file, for the user.
  [[nodiscard]] std::string summary() const;

 private:
  explicit Experiment(Xml sedml) : sedml_(std::move(sedml)) {}
  void collect_changes(const xmlNode* task);

  Xml sedml_;
  std::string task_;
  std::size_t other_tasks_ = 0;
  std::string model_source_;
  double horizon_ = 0;
  std::vector<const xmlNode*> changes_;
};

}  // namespace propsynth::io
