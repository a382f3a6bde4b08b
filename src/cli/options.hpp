#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "conditions.hpp"
#include "propsynth/properties/document.hpp"
#include "values.hpp"

namespace propsynth::cli {

/// The options that all commands share, as given: what is missing comes from a properties file or a default.
struct Options {
  std::filesystem::path model;
  std::vector<std::filesystem::path> traces;  ///< In place of the model.
  std::optional<std::filesystem::path> sedml;
  std::optional<std::filesystem::path> output;
  std::optional<std::filesystem::path> report;
  std::vector<std::string> species;
  std::optional<Duration> time;
  std::optional<std::size_t> points;
  std::optional<double> vary;
  std::optional<double> vary_parameters;
  std::map<std::string, sim::Spread> spreads;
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
  std::uint64_t seed = sim::Protocol{}.seed;
  std::optional<std::size_t> threads;
  bool quiet = false;

  /// Takes `X` for `overall`, or `ID=X` or `ID=LO:HI`. Throws InputError if it contradicts an earlier one.
  void add_spread(std::string_view text, std::optional<double>& overall);
  /// The files that no output may replace.
  [[nodiscard]] std::vector<std::optional<std::filesystem::path>> inputs(
      std::vector<std::optional<std::filesystem::path>> others = {}) const;
  /// Whether `applied_to` may change the population or the test.
  [[nodiscard]] bool changes_setup() const;
  [[nodiscard]] bool has_conditions() const { return !conditions.empty() || condition_table || !scans.empty(); }
  /// Whether the conditions are the doses of one quantity, and nothing else.
  [[nodiscard]] bool is_scan() const { return scans.size() == 1 && conditions.empty() && !condition_table; }

  /// `stored` with the population and test that these options ask for. The seed is never the stored one.
  [[nodiscard]] properties::Setup applied_to(properties::Setup stored, const model::Model& model) const;
};

}  // namespace propsynth::cli
