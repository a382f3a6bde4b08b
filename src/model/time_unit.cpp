#include "propsynth/model/time_unit.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace propsynth::model {

std::optional<TimeUnit> find_time_unit(const std::string& name) {
  for (const NamedSize& known : durations) {
    if (name == known.name) return TimeUnit{name, known.size};
  }
  double seconds = 0;
  const char* rest = std::from_chars(name.data(), name.data() + name.size(), seconds).ptr;
  const bool valid = std::string_view(rest) == " second" && std::isnormal(seconds) && seconds > 0;
  return valid ? std::optional(TimeUnit{name, seconds}) : std::nullopt;
}

std::string duration(double time, std::string_view unit) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> symbols{
      {{"second", "s"}, {"minute", "min"}, {"hour", "h"}}};
  for (const auto& [name, symbol] : symbols) {
    if (unit == name) return fmt::format("{:.12g} {}", time, symbol);
  }
  if (unit.find(' ') != std::string_view::npos) return fmt::format("{:.12g} × {}", time, unit);
  return fmt::format("{:.12g} {}{}", time, unit.empty() ? "time unit" : unit, time == 1 ? "" : "s");
}

}  // namespace propsynth::model
