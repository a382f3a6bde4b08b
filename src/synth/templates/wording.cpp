#include "wording.hpp"

#include <fmt/format.h>

#include "placeholders.hpp"
#include "propsynth/error.hpp"
#include "propsynth/model/time_unit.hpp"

namespace propsynth::synth {
namespace {

std::string levels(const BandHole& hole, Interval band, bool never_negative) {
  if (!hole.has_high) return fmt::format("{} or more", band.low);
  return hole.has_low ? band_words(band, never_negative) : fmt::format("{} or less", band.high);
}

/// Names a direction only where the formula itself ensures it.
std::string verb(const Template& from, const Bounds& bounds, std::size_t first, std::size_t second) {
  const auto below = [&](std::size_t a, std::size_t b) {
    return from.bands[a].has_high && from.bands[b].has_low && bounds.bands[a].high < bounds.bands[b].low;
  };
  return below(first, second) ? "rises" : below(second, first) ? "falls" : "goes";
}

}  // namespace

std::string band_words(Interval band, bool never_negative) {
  if (never_negative && band.low < 0) return fmt::format("{} or less", band.high);
  if (band.low == band.high) return fmt::format("{}", band.low);
  return band.low < 0 ? fmt::format("[{}, {}]", band.low, band.high) : fmt::format("{}–{}", band.low, band.high);
}

std::string describe(const Template& from, const Bounds& bounds, const Subject& subject) {
  return expand(from.description, [&](std::string_view name) {
    if (name == "x") return std::string(subject.species);
    if (const auto band = find_hole(from.bands, name)) {
      return levels(from.bands[*band], bounds.bands[*band], subject.never_negative);
    }
    if (const auto time = find_hole(from.times, name)) {
      return model::duration(time_of(bounds.steps[*time], subject.grid), subject.time_unit);
    }
    if (const std::size_t arrow = name.find("->"); arrow != std::string_view::npos) {
      const auto first = find_hole(from.bands, name.substr(0, arrow));
      const auto second = find_hole(from.bands, name.substr(arrow + 2));
      if (first && second) return verb(from, bounds, *first, *second);
    }
    throw InputError(fmt::format("{{{}}} is not {{x}}, a band, a time or BAND->BAND", name));
  });
}

}  // namespace propsynth::synth
