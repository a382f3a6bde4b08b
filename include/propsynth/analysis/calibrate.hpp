// Finds nominal values under which properties hold. docs/calibration.md describes the search.
#pragma once

#include <functional>
#include <stop_token>

#include "propsynth/analysis/check.hpp"
#include "propsynth/model/unknown.hpp"

namespace propsynth::analysis {

struct CalibrationProgress {
  std::uint64_t evaluations = 0;  ///< Of a candidate, on however many samples.
  std::size_t starts = 0;
  std::size_t accepted = 0;
  bool was_stopped = false;  ///< By `CalibrationOptions::must_stop`, so that only certification is left.
};

struct CalibrationOptions {
  std::vector<model::Unknown> unknowns;
  sim::Values fixed;  ///< Replace the model's own values.
  std::optional<std::uint64_t> most_evaluations;
  CheckOptions check;
  /// Asked often, on any thread. If it says yes, the best candidate so far is the result.
  std::function<bool()> must_stop = [] { return false; };
  std::function<void(const CalibrationProgress&)> progress;
  std::stop_token cancel;  ///< Ends the work with no result, by throwing Cancelled.
};

struct Finding {
  model::Unknown unknown;
  double value = 0;
  /// Among the accepted solutions. Missing if there are none.
  std::optional<sim::Range> range;
};

struct Calibration {
  std::vector<Finding> findings;
  sim::Values fixed;
  CalibrationProgress effort;
  Check check;  ///< Of the values found, on samples that the search never saw.

  /// Those found and those fixed.
  [[nodiscard]] sim::Values values() const;
};

/// Throws InputError for an unknown that is listed twice, or that the setup gives a value to.
void require_free(const model::Model& model, std::span<const std::string> unknowns, const properties::Setup& setup);

/// In one unit of amount, for a stochastic setup. The file's own values decide, since those that are tried in their
/// place are rarely whole. The row fills in for any that the file lacks.
std::optional<double> molecules_in(const model::Model& model, std::span<const std::string> unknowns,
                                   std::span<const double> row, const properties::Setup& setup);

/// Throws as `require_free` does.
Calibration calibrate(const model::Model& model, const properties::Document& document,
                      const CalibrationOptions& options);

}  // namespace propsynth::analysis
