#include "propsynth/model/time_unit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <charconv>
#include <cmath>

namespace propsynth::model {
namespace {

struct Unit {
  double seconds;
  std::array<std::string_view, 4> names;
};

constexpr std::array<Unit, 5> units{{{1e-3, {"ms", "msec", "millisecond", "milliseconds"}},
                                     {1, {"s", "sec", "second", "seconds"}},
                                     {60, {"min", "mins", "minute", "minutes"}},
                                     {3600, {"h", "hr", "hour", "hours"}},
                                     {86400, {"d", "day", "days"}}}};

}  // namespace

std::optional<TimeUnit> find_time_unit(const std::string& name) {
  for (const NamedSize& known : durations) {
    if (name == known.name) return TimeUnit{name, known.size};
  }
  double seconds = 0;
  const char* rest = std::from_chars(name.data(), name.data() + name.size(), seconds).ptr;
  const bool valid = std::string_view(rest) == " second" && std::isnormal(seconds) && seconds > 0;
  return valid ? std::optional(TimeUnit{name, seconds}) : std::nullopt;
}

std::optional<double> seconds_in(std::string_view unit) {
  const std::string name = boost::to_lower_copy(std::string(unit));
  for (const Unit& known : units) {
    if (!name.empty() && std::ranges::contains(known.names, name)) return known.seconds;
  }
  return std::nullopt;
}

std::string_view unit_symbol(double seconds) { return std::ranges::find(units, seconds, &Unit::seconds)->names[0]; }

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
