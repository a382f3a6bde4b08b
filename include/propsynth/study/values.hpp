#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "propsynth/error.hpp"
#include "propsynth/model/model.hpp"
#include "propsynth/model/unknown.hpp"
#include "propsynth/properties/limits.hpp"
#include "propsynth/sim/setup.hpp"

// The text of a setting. Each function throws InputError, which says what was expected.
namespace propsynth::study {

/// Throws InputError if it contradicts an earlier value.
template <class Value>
void insert_once(std::map<std::string, Value>& values, const std::string& id, const Value& value) {
  if (values.emplace(id, value).first->second != value) throw InputError(id + " is given two values");
}

/// Takes `ID=VALUE`.
void add_value(sim::Values& values, std::string_view text);

struct Duration {
  double amount = 0;
  std::optional<double> unit_seconds;  ///< Missing for the model's own unit.

  [[nodiscard]] double in(const std::optional<model::TimeUnit>& unit) const;
};

double parse_number(std::string_view text, const properties::limits::Limit& limit);
std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most);

/// `5%` or `0.05`
double parse_fraction(std::string_view text, std::string_view expected = "a spread such as 5% or 0.05");

/// A fraction, `LO:HI`, `lognormal(S)`, `normal(S)` or `loguniform(LO:HI)`
sim::Spread parse_spread(std::string_view text);
/// The text that `parse_spread` takes for it.
std::string print_spread(const sim::Spread& spread);

/// `ID=LO:HI`
model::Unknown parse_unknown(std::string_view text);

/// `ID=TEXT`
std::pair<std::string, std::string_view> parse_assignment(std::string_view text);

/// `60`, `60min` or `2 hours`
Duration parse_duration(std::string_view text);

/// The same, or 0
Duration parse_moment(std::string_view text);

/// `END` or `START:END`. A start of 0 is given as missing.
std::pair<std::optional<Duration>, Duration> parse_times(std::string_view text);

}  // namespace propsynth::study
