#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>

namespace propsynth::sim {

struct Range {
  double low = 0;
  double high = 0;
  bool operator==(const Range&) const = default;
};

/// A fraction of the nominal value either way, or absolute bounds.
using Spread = std::variant<double, Range>;

/// With the model, all that decides what a sample does.
struct Setup {
  std::uint64_t seed = 1;
  double vary = 0.05;          ///< Spread of initial values.
  double vary_parameters = 0;  ///< Spread of the constants in rate laws.
  std::map<std::string, Spread> spreads;
  std::map<std::string, double> set;
  std::optional<double> rtol;
  std::optional<double> atol;
};

}  // namespace propsynth::sim
