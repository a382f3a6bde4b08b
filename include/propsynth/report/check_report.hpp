// The results of a check or a diff, in each form.
#pragma once

#include <string>
#include <vector>

#include "propsynth/analysis/calibrate.hpp"
#include "propsynth/analysis/diff.hpp"
#include "propsynth/analysis/update.hpp"

namespace propsynth::report {

/// The command that shows a result's counterexample.
using Replay = std::function<std::string(const analysis::Result&)>;

/// What was checked, for a report that draws it.
struct CheckedModel {
  const model::Model* model = nullptr;
  sim::Arms arms;
  sim::Arms before;  ///< Of a calibration: with the values that the model had.
};

/// `changes` is empty for a plain check.
struct CheckReport {
  const analysis::Check& check;
  std::span<const analysis::Change> changes;
  Replay replay;  ///< Optional.
  const analysis::Calibration* calibration = nullptr;
  CheckedModel checked;
  bool shows_all = false;  ///< The terminal gets every failure, however many there are.
  Vocabulary vocabulary = nullptr;
  std::span<const analysis::Edit> edits;
};

/// Whether there is a counterexample that is not recorded, and a command to show it.
inline bool can_replay(const CheckReport& findings, const analysis::Result& result) {
  return findings.replay && result.counterexample && result.origin.empty();
}

std::string check_json(const CheckReport& findings);
std::string check_junit(const CheckReport& findings);
/// The measurements of each species that the results are about. Simulates a few samples of `findings.checked`.
std::string check_table(const CheckReport& findings);
/// For a pull request or a job summary.
std::string check_markdown(const CheckReport& findings);
/// For the terminal: what changed or failed, and the totals.
std::string check_summary(const CheckReport& findings, bool colour);

/// `is_restated` says that the file has new names, units or settings.
std::string update_summary(const analysis::Update& update, const std::string& file, bool is_restated,
                           std::string_view time_unit, Vocabulary vocabulary);

/// The points at which a result's samples are tabulated and drawn. They reach as far as its formula does.
model::Grid grid_to_show(const analysis::Result& result);

}  // namespace propsynth::report
