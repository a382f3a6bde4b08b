// The files of calibration.
#pragma once

#include <filesystem>
#include <set>

#include "propsynth/io/read_model.hpp"
#include "propsynth/model/unknown.hpp"

namespace propsynth::io {

struct ParameterTable {
  std::vector<model::Unknown> unknowns;
  std::map<std::string, double> fixed;  ///< The nominal values of those that are not estimated.
  std::vector<std::string> foreign;     ///< The ids that the model lacks, such as those of a noise model.
};

/// Reads a PEtab parameter table. Throws InputError, which names the file, the place and the cause.
ParameterTable read_parameters(const std::filesystem::path& file, const model::Model& model);

/// An SBML file that is changed in memory, with all else kept. Each function throws InputError for what the file cannot
/// express, such as a value that only a submodel states.
class EditedSbml {
 public:
  /// `model` is what `read_model` made of the same arguments, and must outlive this. It starts with the changes of the
  /// simulation experiment.
  EditedSbml(const std::filesystem::path& file, const ReadOptions& options, const model::Model& model);
  EditedSbml(EditedSbml&&) noexcept;
  ~EditedSbml();

  /// In place of any initial assignment.
  void set(const std::string& column, double value);
  /// Against reactions, rate rules and events. A species gets an assignment rule, so that no spread varies it.
  void clamp(const std::string& column, double value);
  void disable(const std::string& reaction);

  [[nodiscard]] std::string text() const;

 private:
  [[noreturn]] void refuse(const std::string& id, std::string_view why) const;

  const model::Model* model_;
  std::unique_ptr<class Xml> xml_;
  std::set<std::string> given_;  ///< The ids whose initial assignments are gone.
};

}  // namespace propsynth::io
