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
/// A fall to under this share is a divisor, since every such percentage looks alike.
constexpr double least_percentage = 0.1;
/// Ranges that differ by more than this share put their half-way points at levels that cannot be compared.
constexpr double similar_range = 0.25;

struct Wording {
  std::string_view trait;
  std::string_view more;
  std::string_view less;
  bool is_time = false;
};

constexpr std::array<Wording, 10> wordings{{
    {"amplitude", "its oscillation became larger: amplitude", "its oscillation became smaller: amplitude"},
    {"period", "longer period", "shorter period", true},
    {"peak", "higher peak", "lower peak"},
    {"lowest", "higher minimum", "lower minimum"},
    {"peak_time", "later peak", "earlier peak", true},
    {"half_time", "slower: half way at", "faster: half way at", true},
    {"half_life", "longer half-life", "shorter half-life", true},
    {"auc", "larger area", "smaller area"},
    {"initial", "higher start", "lower start"},
    {"final", "higher final level", "lower final level"},
}};

double short_figure(double value) { return model::to_digits(value, 3); }

std::string phrase(const Difference& difference, std::string_view time_unit) {
  const Wording& wording = *std::ranges::find(wordings, difference.trait, &Wording::trait);
  if (difference.trait == "amplitude" && difference.after == 0)
    return fmt::format("no regular oscillation: amplitude {} → none", short_figure(difference.before));
  if (difference.trait == "amplitude" && difference.before == 0)
    return fmt::format("a new oscillation, of amplitude {}", short_figure(difference.after));
  const double after = short_figure(difference.after);
  const double ratio = difference.after / difference.before;
  std::string text = fmt::format("{} {} → {}", difference.after > difference.before ? wording.more : wording.less,
                                 short_figure(difference.before),
                                 wording.is_time ? model::duration(after, time_unit) : fmt::to_string(after));
  if (difference.before > 0 && ratio > 0 && ratio < least_percentage)
    return text + fmt::format(" (÷{:.6g})", model::to_digits(1 / ratio, 2));
  if (difference.before > 0 && ratio >= 0 && ratio < largest_factor)
    text += ratio < largest_percentage ? fmt::format(" ({:+.0f}%)", 100 * (ratio - 1))
                                       : fmt::format(" (×{})", short_figure(ratio));
  return text;
}

}  // namespace

std::vector<Difference> differences(const logic::Figures& before, const logic::Figures& after) {
  using enum logic::Measure;
  if (before.empty() || after.empty()) return {};
  const double largest = std::max(before.magnitude(), after.magnitude());
  std::vector<Difference> found;
  const auto compare = [&](const char* trait, logic::Measure measure, double scale) {
    const std::optional<double> old = before[measure];
    const std::optional<double> now = after[measure];
    if (old && now && old != now)
      found.push_back({trait, *old, *now, std::abs(*now - *old) / (scale > 0 ? scale : std::max(*old, *now))});
  };
  const bool oscillates = before[period] || after[period];
  // An extreme that is only the start or the end would repeat them.
  const auto stands_out = [&](logic::Measure extreme) {
    const auto apart = [&](const logic::Figures& of) {
      return std::min(std::abs(of.level(extreme) - of.level(initial)), std::abs(of.level(extreme) - of.level(final))) >
             least_told * largest;
    };
    return oscillates || apart(before) || apart(after);
  };
  compare("amplitude", amplitude, 0);
  // An oscillation that is faint on one side may just be too faint to be found on the other.
  const double swing = std::max(before.level(amplitude), after.level(amplitude));
  if (before[amplitude].has_value() != after[amplitude].has_value() && swing > least_told * largest)
    found.push_back({"amplitude", before.level(amplitude), after.level(amplitude), 1});
  compare("period", period, 0);
  if (stands_out(max)) compare("peak", max, largest);
  if (stands_out(min)) compare("lowest", min, largest);
  if (features::has_peak(before) && features::has_peak(after)) compare("peak_time", time_of_max, 0);
  if (!oscillates && std::abs(after.range() - before.range()) < similar_range * before.range())
    compare("half_time", half_time, 0);
  if (features::has_peak(before) && features::has_peak(after)) compare("half_life", half_life, 0);
  // An area shows a slower fall, which neither the peak nor the end need do. Otherwise it would only repeat them.
  const auto mean_ratio = [&](const logic::Figures& of) { return of.level(mean) / of.level(max); };
  if (std::min(before.level(min), after.level(min)) >= 0 && std::min(before.level(max), after.level(max)) > 0 &&
      std::abs(std::log(after.level(max) / before.level(max))) < 1 &&
      std::abs(std::log(mean_ratio(after) / mean_ratio(before))) > similar_range)
    compare("auc", auc, 0);
  compare("initial", initial, largest);
  // Where an oscillation ends is only a matter of its phase.
  if (!oscillates) compare("final", final, largest);
  std::ranges::stable_sort(found, std::greater(), &Difference::size);
  return found;
}

std::string describe(std::span<const Difference> differences, std::string_view time_unit) {
  constexpr std::size_t most_phrases = 3;
  std::vector<std::string> phrases;
  for (const Difference& difference : differences) {
    if (difference.size >= least_told && (phrases.size() < most_phrases || difference.trait == "amplitude"))
      phrases.push_back(phrase(difference, time_unit));
  }
  return fmt::to_string(fmt::join(phrases, "; "));
}

}  // namespace propsynth::analysis
