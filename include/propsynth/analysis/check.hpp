#pragma once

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

  [[nodiscard]] bool holds() const { return evidence.verdict == properties::Verdict::holds; }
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

  [[nodiscard]] std::size_t count(properties::Verdict verdict) const;
  [[nodiscard]] bool all_hold() const { return count(properties::Verdict::holds) == results.size(); }
};

/// Tests each property under its condition, or else under each, on one ensemble for each arm.
/// A property whose condition has no arm is left out. Points without a time get one from the dynamics.
/// Throws InputError if there are no properties.
Check check(const sim::Arms& arms, const properties::Document& document, const CheckOptions& options = {});

/// The same without the tests: a result for each, with its condition and its horizon.
Check plan_check(const sim::Arms& arms, const properties::Document& document, const CheckOptions& options = {});

}  // namespace propsynth::analysis
