#include "dose_response.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "propsynth/model/digits.hpp"
#include "propsynth/model/time_unit.hpp"

namespace propsynth::report {
namespace {

using features::CurveFeatures;

double short_figure(double value) { return model::to_digits(value, 3); }

std::string_view amount(const Dose& dose) {
  const std::string_view name = dose.summary->condition;
  return name.substr(name.find('=') + 1);
}

std::string shape_runs(std::span<const Dose> doses) {
  std::vector<std::string> runs;
  for (auto first = doses.begin(); first != doses.end();) {
    const auto end = std::find_if(first, doses.end(), [&](const Dose& dose) { return dose.shape != first->shape; });
    runs.push_back(fmt::format("{} at {}{}", first->shape, first->summary->condition,
                               end - first > 1 ? fmt::format(" to {}", amount(end[-1])) : ""));
    first = end;
  }
  return fmt::to_string(fmt::join(runs, ", "));
}

/// "; peak 1 → 5", by way of an extreme if there is one between the ends. Empty unless two doses have the trait.
template <typename Value>
std::string trend(std::span<const Dose> doses, std::string_view name, Value CurveFeatures::*trait,
                  std::optional<std::string_view> time_unit = std::nullopt) {
  std::vector<std::pair<double, const Dose*>> points;
  for (const Dose& dose : doses) {
    if (const std::optional<double> value = dose.summary->features.*trait; value && !dose.summary->curve.empty())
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
                     time_unit ? model::duration(last, *time_unit) : fmt::to_string(last));
}

}  // namespace

std::string figures(const CurveFeatures& features, std::string_view time_unit) {
  const auto time = [&](double value) { return model::duration(short_figure(value), time_unit); };
  if (features.period) return fmt::format("peak {}, period {}", short_figure(features.highest), time(*features.period));
  const std::string end = fmt::format("ends at {}", short_figure(features.final));
  if (features.peak_time)
    return fmt::format("peak {} at {}, {}", short_figure(features.highest), time(*features.peak_time), end);
  return features.half_time ? fmt::format("half way at {}, {}", time(*features.half_time), end) : end;
}

std::string dose_response(std::span<const Dose> doses, std::string_view time_unit) {
  const std::string period = trend(doses, "period", &CurveFeatures::period, time_unit);
  return shape_runs(doses) + trend(doses, "peak", &CurveFeatures::highest) +
         trend(doses, "peak time", &CurveFeatures::peak_time, time_unit) +
         trend(doses, "half way at", &CurveFeatures::half_time, time_unit) +
         (period.empty() ? trend(doses, "final level", &CurveFeatures::final) : period);
}

}  // namespace propsynth::report
