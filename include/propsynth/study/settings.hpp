#pragma once

#include <filesystem>

#include "propsynth/properties/document.hpp"
#include "propsynth/study/conditions.hpp"
#include "propsynth/study/values.hpp"

namespace propsynth::study {

/// What every call of a study goes by. What is missing comes from a properties file or a default.
/// docs/commands.md describes each under the name of its option.
struct Settings {
  std::vector<std::string> species;  ///< Patterns, as `model::select` takes them, or expressions.
  std::optional<Duration> time;
  std::optional<Duration> start;  ///< Of the part that is described. It needs a time.
  std::optional<std::size_t> points;
  std::optional<std::filesystem::path> sedml;

  std::optional<double> vary;
  std::optional<double> vary_parameters;
  std::map<std::string, sim::Spread> spreads;
  std::uint64_t seed = sim::Protocol{}.seed;

  sim::Condition interventions;  ///< In every condition.
  bool equilibrate = false;
  sim::Values before;
  std::vector<sim::Condition> conditions;
  std::optional<std::filesystem::path> condition_table;
  std::vector<Scan> scans;

  std::optional<double> probability;
  std::optional<double> threshold;
  std::optional<double> rtol;
  std::optional<double> atol;
  std::optional<bool> stochastic;
  std::optional<double> molecules;

  /// Throws InputError for a number that is out of range.
  void validate() const;

  /// Whether `applied_to` may change the population or the test.
  [[nodiscard]] bool changes_setup() const;
  [[nodiscard]] bool has_conditions() const { return !conditions.empty() || condition_table || !scans.empty(); }
  /// Whether the conditions are the doses of one quantity, and nothing else.
  [[nodiscard]] bool is_scan() const { return scans.size() == 1 && conditions.empty() && !condition_table; }

  /// `stored` with the population and test that these settings ask for. The seed is never the stored one. It has a time
  /// if they, it or the model give one. Throws InputError for settings that contradict each other.
  [[nodiscard]] properties::Setup applied_to(properties::Setup stored, const model::Model& model) const;
};

}  // namespace propsynth::study
