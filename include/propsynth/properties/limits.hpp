#pragma once

#include <cmath>
#include <string_view>

#include "propsynth/logic/clock.hpp"

// What a setup's numbers may be, whether they come from a file or from the command line.
namespace propsynth::properties::limits {

struct Limit {
  std::string_view expected;
  bool (*admits)(double);
};

inline constexpr Limit finite{"a finite number", [](double x) { return std::isfinite(x); }};
inline constexpr Limit positive{"a number over 0", [](double x) { return std::isnormal(x) && x > 0; }};
inline constexpr Limit moment{"a time of 0 or more", [](double x) { return std::isfinite(x) && x >= 0; }};
inline constexpr Limit deviation{"a deviation over 0 and at most 10", [](double x) { return x > 0 && x <= 10; }};
inline constexpr Limit share_deviation{"a deviation over 0 and at most 1 (100%)",
                                       [](double x) { return x > 0 && x <= 1; }};
inline constexpr Limit spread{"a spread from 0 to 1 (100%)", [](double x) { return x >= 0 && x <= 1; }};
inline constexpr Limit probability{"a probability strictly between 0 and 1",
                                   [](double x) { return 1 - x < 1 && x < 1; }};
inline constexpr Limit threshold{"a number over 1", [](double x) { return std::isfinite(x) && x > 1; }};
inline constexpr Limit relative_tolerance{"a number strictly between 0 and 1", [](double x) { return x > 0 && x < 1; }};
inline constexpr Limit prior{"a number from 0.001 to 1000000", [](double x) { return x >= 1e-3 && x <= 1e6; }};
inline constexpr Limit error_rate{"a probability over 0 and under 0.5", [](double x) { return x > 0 && x < 0.5; }};
inline constexpr Limit width{"a number from 0.0001 to under 1", [](double x) { return x >= 1e-4 && x < 1; }};
inline constexpr Limit points{"a whole number from 2 to 1000001",
                              [](double x) { return x >= 2 && x <= logic::most_observations && x == std::floor(x); }};

}  // namespace propsynth::properties::limits
