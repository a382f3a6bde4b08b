#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "propsynth/hint.hpp"
#include "propsynth/model/trajectories.hpp"
#include "propsynth/properties/document.hpp"
#include "propsynth/sim/engine.hpp"
#include "propsynth/smc/ensemble.hpp"

namespace propsynth::analysis {

struct CheckOptions {
  std::optional<double> time;         ///< Replaces the setup's and every property's own.
  std::optional<std::size_t> points;  ///< Likewise.
  smc::Settings test;                 ///< Its probability and threshold are replaced by the setup's.
  /// Says why a column cannot be observed, or gives nothing. A property that reads such a column is violated.
  std::function<std::string(const std::string& column)> absence;
  std::uint64_t first_sample = 0;
  Vocabulary vocabulary = nullptr;  ///< For the warnings.
  /// The stored setup's start and time, if others replace them. What was synthesized is still measured over these.
  std::optional<logic::Window> synthesized_span;
};

struct Result {
  std::string id;                 ///< Unique in a check: the property's, with its condition.
  properties::Property property;  ///< With the condition that it was tested under.
  model::Horizon horizon;
  properties::Evidence evidence;
  smc::Estimate estimate;
  std::optional<double> margin;                 ///< The median `logic::margin` of the first samples.
  std::string message;                          ///< Unless it holds: what goes wrong.
  std::optional<std::uint64_t> counterexample;  ///< The first sample that fails, which the message is about.
  double moment = 0;                            ///< When that sample has the value that the message gives, or 0.
  std::string origin;                           ///< Of that sample, if it was recorded.
  bool has_failed_sample = false;               ///< That sample could not be integrated.
  logic::Formula formula;                       ///< The property's, as it was read; see `logic::resolve`.
  /// Each that a user's own formula takes, with its median over the first samples. NaN unless most of them have it.
  std::vector<std::pair<std::string, double>> measurements;

  [[nodiscard]] bool holds() const { return evidence.verdict == properties::Verdict::holds; }
};

struct Difference {
  std::string trait;  ///< As docs/files.md lists them.
  double before = 0;
  double after = 0;
  double size = 0;  ///< Relative to the species' largest value, or to the larger of the two times.

  /// The same relative to the old revision alone, as a percentage in words is.
  [[nodiscard]] double shift() const {
    return std::abs(after) > std::abs(before) ? size / std::max(1 - size, 1e-9) : size;
  }
};

/// How the figures of one species under one condition compare with the stored ones.
struct Shift {
  properties::Measurements before;
  properties::Measurements after;
  std::vector<Difference> differences;  ///< All of them, largest first.
  std::string description;              ///< Of the larger ones. It may be empty.

  [[nodiscard]] double size() const { return differences.empty() ? 0 : differences[0].size; }
  /// By how many times the species' largest value has grown; under 1 if it has shrunk.
  [[nodiscard]] double growth() const;
};

struct Check {
  properties::ModelReference model;
  properties::Setup setup;  ///< As used, so it has a time.
  bool horizon_chosen = false;
  std::vector<Result> results;
  smc::SampleCounts counts;
  smc::Settings test;
  std::vector<std::string> warnings;
  std::set<std::string> outgrown;  ///< The species on which the model acts after their stored horizons.
  std::vector<Shift> shifts;       ///< From `compare_figures`.
  bool is_noisy = false;           ///< The figures then differ by chance too.

  model::Renames renamed;  ///< Those that were followed without being given.

  [[nodiscard]] std::size_t count(properties::Verdict verdict) const;
  [[nodiscard]] bool all_hold() const { return count(properties::Verdict::holds) == results.size(); }
};

/// Tests each property under its condition, or else under each, on one ensemble for each arm.
/// A property whose condition has no arm is left out. Points or measurements without a time get one from the
/// dynamics.
/// Throws InputError if there are no properties.
Check check(const sim::Arms& arms, const properties::Document& document, const CheckOptions& options = {});

/// Measures again each species that has results and stored measurements, on the samples that those were taken on.
void compare_figures(const sim::Arms& arms, const properties::Document& document, Check& check);

/// What a qualitative property's failure means, as in "no longer oscillates".
std::string loss_of(const properties::Property& property);

/// The same without the tests: a result for each, with its condition and its horizon.
Check plan_check(const sim::Arms& arms, const properties::Document& document, const CheckOptions& options = {});

}  // namespace propsynth::analysis
