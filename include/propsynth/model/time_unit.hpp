#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace propsynth::model {

struct NamedSize {
  const char* name;
  double size;
};

/// In seconds.
inline constexpr std::array<NamedSize, 7> durations{{{"millisecond", 1e-3},
                                                     {"second", 1},
                                                     {"minute", 60},
                                                     {"hour", 3600},
                                                     {"day", 86400},
                                                     {"week", 604800},
                                                     {"year", 31536000}}};

struct TimeUnit {
  std::string name;  ///< One of `durations`, or a multiple such as "0.1 second".
  double seconds = 1;
};

std::optional<TimeUnit> find_time_unit(const std::string& name);
/// Of a `TimeUnit::name`, if it is one.
inline std::optional<double> seconds_of(const std::string& name) {
  return find_time_unit(name).transform([](const TimeUnit& unit) { return unit.seconds; });
}

/// Of a unit that follows a number, such as `min` or `hours`, in any letter case.
std::optional<double> seconds_in(std::string_view unit);
/// The shortest name that `seconds_in` takes for so many seconds.
std::string_view unit_symbol(double seconds);
inline constexpr std::string_view known_units = "ms, s, min, h or d";

/// A time in words, such as "4.5 min". `unit` is as `TimeUnit::name`, or empty if unknown.
std::string duration(double time, std::string_view unit);

}  // namespace propsynth::model
