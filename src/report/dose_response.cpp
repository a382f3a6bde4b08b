#include "dose_response.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "propsynth/model/digits.hpp"
#include "propsynth/synth/duration.hpp"

namespace propsynth::report {
namespace {

using synth::Traits;

double short_figure(double value) { return model::to_digits(value, 3); }

std::string_view amount(const Dose& dose) {
  const std::string_view name = dose.sketch->condition;
  return name.substr(name.find('=') + 1);
}

std::string shape_runs(std::span<const Dose> doses) {
  std::vector<std::string> runs;
  for (auto first = doses.begin(); first != doses.end();) {
    const auto end = std::find_if(first, doses.end(), [&](const Dose& dose) { return dose.shape != first->shape; });
    runs.push_back(fmt::format("{} at {}{}", first->shape, first->sketch->condition,
                               end - first > 1 ? fmt::format(" to {}", amount(end[-1])) : ""));
    first = end;
  }
  return fmt::to_string(fmt::join(runs, ", "));
}

/// "; peak 1 → 5", by way of an extreme if there is one between the ends. Empty unless two doses have the trait.
template <typename Value>
std::string trend(std::span<const Dose> doses, std::string_view name, Value Traits::*trait,
                  std::optional<std::string_view> time_unit = std::nullopt) {
  std::vector<std::pair<double, const Dose*>> points;
  for (const Dose& dose : doses) {
    if (const std::optional<double> value = dose.sketch->traits.*trait; value && !dose.sketch->curve.empty())
      points.emplace_back(short_figure(*value), &dose);
  }
  if (points.size() < 2) return "";
  const double first = points.front().first;
  const double last = points.back().first;
  const auto beyond = [&](const auto& point) {
    return std::max(point.first - std::max(first, last), std::min(first, last) - point.first);
  };
  const auto turn = std::ranges::max(points, {}, beyond);
  const bool turns = beyond(turn) > 0.05 * std::max(std::abs(first), std::abs(last));
  return fmt::format("; {} {} → {}{}", name, first,
                     turns ? fmt::format("{} (at {}) → ", turn.first, amount(*turn.second)) : "",
                     time_unit ? synth::duration(last, *time_unit) : fmt::to_string(last));
}

}  // namespace

std::string figures(const Traits& traits, std::string_view time_unit) {
  const auto time = [&](double value) { return synth::duration(short_figure(value), time_unit); };
  if (traits.period) return fmt::format("peak {}, period {}", short_figure(traits.highest), time(*traits.period));
  const std::string end = fmt::format("ends at {}", short_figure(traits.final));
  if (traits.peak_time)
    return fmt::format("peak {} at {}, {}", short_figure(traits.highest), time(*traits.peak_time), end);
  return traits.half_time ? fmt::format("half way at {}, {}", time(*traits.half_time), end) : end;
}

std::string dose_response(std::span<const Dose> doses, std::string_view time_unit) {
  const std::string period = trend(doses, "period", &Traits::period, time_unit);
  return shape_runs(doses) + trend(doses, "peak", &Traits::highest) +
         trend(doses, "peak time", &Traits::peak_time, time_unit) +
         trend(doses, "half way at", &Traits::half_time, time_unit) +
         (period.empty() ? trend(doses, "final level", &Traits::final) : period);
}

}  // namespace propsynth::report
