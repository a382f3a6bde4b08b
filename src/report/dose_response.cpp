#include "dose_response.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "phrases.hpp"
#include "propsynth/features/curve.hpp"

namespace propsynth::report {
namespace {

using logic::Measure;
using properties::DoseResponse;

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

/// "1 → 5", by way of an extreme if there is one between the ends.
std::string trend(std::span<const double> values, const std::function<std::string(std::size_t)>& dose,
                  const std::string& last) {
  constexpr double least_turn = 0.05;
  const auto [low, high] = std::minmax(values.front(), values.back());
  const auto beyond = [&](double value) { return std::max(value - high, low - value); };
  const auto turn = std::ranges::max_element(values, {}, beyond);
  const bool turns = beyond(*turn) > least_turn * std::max(-low, high);
  return fmt::format("{} → {}{}", figure(values.front()),
                     turns ? fmt::format("{} (at {}) → ", figure(*turn), dose(turn - values.begin())) : "", last);
}

/// "; period 1 → 5 h". Empty unless two doses have the measurement.
std::string time_trend(std::span<const Dose> doses, std::string_view name, Measure measure,
                       std::string_view time_unit) {
  std::vector<double> values;
  std::vector<std::string> amounts;
  for (const Dose& dose : doses) {
    const logic::Figures of = dose.summary->since_origin();
    if (!of[measure] || (measure == Measure::time_of_max && !features::has_peak(of))) continue;
    values.push_back(of.level(measure));
    amounts.emplace_back(amount(dose));
  }
  if (values.size() < 2) return "";
  return fmt::format("; {} {}", name,
                     trend(
                         values, [&](std::size_t i) { return amounts[i]; }, time_figure(values.back(), time_unit)));
}

std::string hill_words(const DoseResponse::Hill& hill) {
  return fmt::format("EC50 {}{}, Hill coefficient {}{:.2g}", hill.is_resolved ? "" : "about ", figure(hill.ec50),
                     hill.is_resolved ? "" : "over ", hill.coefficient);
}

}  // namespace

std::string shapes_and_times(std::span<const Dose> doses, std::string_view time_unit) {
  return shape_runs(doses) + time_trend(doses, "peak time", Measure::time_of_max, time_unit) +
         time_trend(doses, "half way at", Measure::half_time, time_unit) +
         time_trend(doses, "period", Measure::period, time_unit);
}

std::string_view response_name(const DoseResponse& response) {
  return response.measure == Measure::final ? "final level"
         : response.measure == Measure::max ? "peak"
                                            : name(response.measure);
}

std::string response_words(const DoseResponse& response) {
  const auto dose = [&](std::size_t i) { return fmt::to_string(response.doses[i]); };
  return fmt::format("{} {}{}", response_name(response), trend(response.values, dose, figure(response.values.back())),
                     response.hill                            ? ", " + hill_words(*response.hill)
                     : response.measure == Measure::amplitude ? ""
                                                              : " (no EC50: " + response.why_no_fit + ')');
}

std::pair<bool, double> interest_of(const DoseResponse& response) {
  // The steepness of a change by under this share of the level makes no switch.
  constexpr double least_change = 0.7;
  const features::Interval levels = features::hull(response.values);
  if (!response.hill || levels.width() < least_change * levels.magnitude()) return {false, 0};
  return {response.measure == Measure::final, response.hill->coefficient};
}

std::string steepest_line(std::span<const DoseResponse> responses, const std::map<std::string, std::string>& names) {
  // Well over the 1 of a binding curve, which is what "ultrasensitive" means.
  constexpr double least_ultrasensitive = 1.5;
  const auto steepest = std::ranges::max_element(responses, {}, interest_of);
  if (responses.empty() || interest_of(*steepest).second == 0) return "";
  const DoseResponse::Hill hill = steepest->hill.value_or(DoseResponse::Hill{});
  const auto name = names.find(steepest->species);
  return fmt::format("The steepest {1} in response to {0} is that of {2}{3}: {4}.", steepest->parameter,
                     response_name(*steepest), short_label(steepest->species, name == names.end() ? "" : name->second),
                     hill.coefficient > least_ultrasensitive ? ", which is ultrasensitive" : "", hill_words(hill));
}

}  // namespace propsynth::report
