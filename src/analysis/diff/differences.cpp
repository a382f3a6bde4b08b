#include "differences.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "propsynth/model/digits.hpp"
#include "propsynth/model/time_unit.hpp"

namespace propsynth::analysis {
namespace {

// A change is a percentage up to the first ratio, a factor up to the second, and past that only the two values.
constexpr double largest_percentage = 3;
constexpr double largest_factor = 1000;
/// Ranges that differ by more than this share put their half-way points at levels that cannot be compared.
constexpr double similar_range = 0.25;

struct Wording {
  std::string_view trait;
  std::string_view more;
  std::string_view less;
  bool is_time = false;
};

constexpr std::array<Wording, 8> wordings{{
    {"amplitude", "its oscillation became larger: amplitude", "its oscillation became smaller: amplitude"},
    {"period", "longer period", "shorter period", true},
    {"peak", "higher peak", "lower peak"},
    {"lowest", "higher minimum", "lower minimum"},
    {"peak_time", "later peak", "earlier peak", true},
    {"half_time", "slower: half way at", "faster: half way at", true},
    {"initial", "higher start", "lower start"},
    {"final", "higher final level", "lower final level"},
}};

double short_figure(double value) { return model::to_digits(value, 3); }

std::string phrase(const Difference& difference, std::string_view time_unit) {
  const Wording& wording = *std::ranges::find(wordings, difference.trait, &Wording::trait);
  const double after = short_figure(difference.after);
  const double ratio = difference.after / difference.before;
  std::string text = fmt::format("{} {} → {}", difference.after > difference.before ? wording.more : wording.less,
                                 short_figure(difference.before),
                                 wording.is_time ? model::duration(after, time_unit) : fmt::to_string(after));
  if (difference.before > 0 && ratio >= 0 && ratio < largest_factor)
    text += ratio < largest_percentage ? fmt::format(" ({:+.0f}%)", 100 * (ratio - 1))
                                       : fmt::format(" (×{})", short_figure(ratio));
  return text;
}

}  // namespace

std::vector<Difference> differences(const features::CurveFeatures& before, const features::CurveFeatures& after) {
  constexpr double least_size = 0.02;
  const double largest = std::max({before.highest, -before.lowest, after.highest, -after.lowest});
  std::vector<Difference> found;
  const auto compare = [&](const char* trait, std::optional<double> old, std::optional<double> now, double scale) {
    if (!old || !now) return;
    const double size = std::abs(*now - *old) / (scale > 0 ? scale : std::max(*old, *now));
    if (size >= least_size) found.push_back({trait, *old, *now, size});
  };
  // An extreme that is only the start or the end would repeat them.
  const auto stands_out = [&](double features::CurveFeatures::*extreme) {
    const auto apart = [&](const features::CurveFeatures& of) {
      return std::min(std::abs(of.*extreme - of.initial), std::abs(of.*extreme - of.final)) > least_size * largest ||
             of.period;
    };
    return apart(before) || apart(after);
  };
  compare("amplitude", before.amplitude, after.amplitude, 0);
  compare("period", before.period, after.period, 0);
  if (stands_out(&features::CurveFeatures::highest)) compare("peak", before.highest, after.highest, largest);
  if (stands_out(&features::CurveFeatures::lowest)) compare("lowest", before.lowest, after.lowest, largest);
  compare("peak_time", before.peak_time, after.peak_time, 0);
  const auto range = [](const features::CurveFeatures& of) { return of.highest - of.lowest; };
  if (std::abs(range(after) - range(before)) < similar_range * range(before))
    compare("half_time", before.half_time, after.half_time, 0);
  compare("initial", before.initial, after.initial, largest);
  // Where an oscillation ends is only a matter of its phase.
  if (!before.period && !after.period) compare("final", before.final, after.final, largest);
  std::ranges::stable_sort(found, std::greater(), &Difference::size);
  return found;
}

std::string describe(const Change& change, std::string_view time_unit) {
  constexpr std::size_t most_phrases = 4;
  std::vector<std::string> phrases;
  if (change.shape_before != change.shape_after && !change.shape_before.empty() && !change.shape_after.empty())
    phrases.push_back(fmt::format("was {}, is {}", change.shape_before, change.shape_after));
  for (const Difference& difference : change.differences) {
    if (phrases.size() < most_phrases || difference.trait == "amplitude")
      phrases.push_back(phrase(difference, time_unit));
  }
  return fmt::to_string(fmt::join(phrases, "; "));
}

}  // namespace propsynth::analysis
