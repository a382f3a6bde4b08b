#include "propsynth/model/time_unit.hpp"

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

}  // namespace propsynth::model
