#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "propsynth/error.hpp"
#include "propsynth/properties/document.hpp"
#include "values.hpp"

namespace propsynth::cli {

/// Throws InputError if it contradicts an earlier value.
template <class Value>
void insert_once(std::map<std::string, Value>& values, const std::string& id, const Value& value) {
  if (values.emplace(id, value).first->second != value) throw InputError(id + " is given two values");
}

/// The options that all commands share, as given: what is missing comes from a properties file or a default.
struct Options {
  std::filesystem::path model;
  std::optional<std::filesystem::path> sedml;
  std::optional<std::filesystem::path> output;
  std::vector<std::string> species;
  std::optional<Duration> time;
  std::optional<std::size_t> points;
  std::optional<double> vary;
  std::optional<double> vary_parameters;
  std::map<std::string, sim::Spread> spreads;
  std::map<std::string, double> set;
  std::optional<double> probability;
  std::optional<double> threshold;
  std::optional<double> rtol;
  std::optional<double> atol;
  std::uint64_t seed = sim::Setup{}.seed;
  std::optional<std::size_t> threads;
  bool quiet = false;

  /// Takes `X` for `overall`, or `ID=X` or `ID=LO:HI`. Throws InputError if it contradicts an earlier one.
  void add_spread(std::string_view text, std::optional<double>& overall);
  /// Takes `ID=VALUE`. Throws InputError if it contradicts an earlier one.
  void add_value(std::string_view text);

  /// `stored` with the population and test that these options ask for. The seed is never the stored one.
  [[nodiscard]] properties::Setup applied_to(properties::Setup stored) const;
};

}  // namespace propsynth::cli
