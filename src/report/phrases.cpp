#include "phrases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "propsynth/logic/clock.hpp"
#include "propsynth/model/digits.hpp"
#include "propsynth/model/time_unit.hpp"
#include "propsynth/report/text.hpp"

namespace propsynth::report {

using properties::Verdict;
using Status = analysis::Change::Status;

std::string_view name(Status status) {
  return std::array{"changed", "removed", "added", "uncompared", "unchanged"}.at(static_cast<std::size_t>(status));
}

std::string label(const std::string& species, const std::string& name) {
  return name.empty() ? species : fmt::format("{} ({:.30})", species, name);
}

std::string under(const std::string& condition) { return condition.empty() ? "" : " under " + condition; }

std::string short_label(const std::string& species, const std::string& name) {
  return name.empty() ? species : fmt::format("{:.30}", name);
}

std::string figure(double value) { return fmt::format("{:.6g}", model::to_digits(value, 3)); }

std::string time_figure(double time, std::string_view time_unit) {
  return model::duration(model::to_digits(time, 3), time_unit);
}

std::string label(const analysis::Change& change) {
  return label(change.species, change.name) + under(change.condition);
}

std::string label(const analysis::Result& result) { return result.id; }

std::string tally(const analysis::Check& check, const analysis::Result& result) {
  const properties::Evidence& evidence = result.evidence;
  if (evidence.samples == 0) return "not tested";
  const bool too_few = check.test.method == smc::Method::bayes && evidence.samples < check.test.least_samples;
  return fmt::format("{} of {} samples{}{}", evidence.satisfied, evidence.samples,
                     too_few ? fmt::format(" (a verdict needs {})", check.test.least_samples) : "",
                     evidence.p_value ? fmt::format(", p-value {:.2g}", *evidence.p_value) : "");
}

std::string range_of(const analysis::Finding& finding) {
  if (!finding.range) return "";
  const auto [low, high] = *finding.range;
  const bool open_below = low <= finding.unknown.at(0.01);
  const bool open_above = high >= finding.unknown.at(0.99);
  return fmt::format("{:.4g} to {:.4g}{}", low, high,
                     open_below && open_above ? " (left open)"
                     : open_below             ? " (open below)"
                     : open_above             ? " (open above)"
                                              : "");
}

std::string message(const analysis::Result& result) {
  return result.origin.empty() ? result.message : fmt::format("{}, in {}", result.message, result.origin);
}

std::string unreached_line(const features::TimeBySpecies& unreached, std::string_view time_unit,
                           Vocabulary vocabulary) {
  if (unreached.empty()) return "";
  const auto& [species, time] = *unreached.begin();
  const std::string text =
      fmt::format("The model acts on {}{} at {}, which takes too many steps to reach, so no property covers it",
                  species, unreached.size() > 1 ? fmt::format(" and {} more", unreached.size() - 1) : "",
                  model::duration(model::to_digits(time, 4), time_unit));
  return printable(hinted(text, {{Setting::time, "sets a longer horizon"}}, vocabulary)) + ".\n";
}

model::Grid grid_to_show(const analysis::Result& result) {
  const double reach = extent(result.formula);
  if (!result.horizon.points) return {std::max(result.horizon.time, reach)};
  const model::Grid grid = result.horizon.grid();
  const std::size_t points = std::max(grid.points, logic::to_steps({0, reach}, grid.spacing()).last + 1);
  return {grid.at(points - 1), points};
}

std::string totals(const analysis::Check& check) {
  std::string text = fmt::format("{} of {} hold with probability {} or more", check.count(Verdict::holds),
                                 check.results.size(), check.setup.probability);
  for (const Verdict verdict : {Verdict::violated, Verdict::undecided}) {
    if (const std::size_t count = check.count(verdict)) text += fmt::format("; {} {}", count, name(verdict));
  }
  return text + '.';
}

std::string totals(const CheckReport& findings) {
  if (findings.changes.empty()) return totals(findings.check);
  // A species has a change for each condition, and counts by the first, which is the gravest.
  std::map<std::string_view, Status> statuses;
  for (const analysis::Change& change : findings.changes) statuses.emplace(change.species, change.status);
  const auto count = [&](Status status) {
    return std::ranges::count(statuses, status, &decltype(statuses)::value_type::second);
  };
  std::string text = fmt::format("{} of {} species changed", count(Status::changed),
                                 count(Status::changed) + count(Status::unchanged));
  for (const Status status : {Status::removed, Status::added, Status::uncompared}) {
    if (count(status) > 0) text += fmt::format("; {} {}", count(status), name(status));
  }
  return text + ". Of the old properties, " + totals(findings.check);
}

}  // namespace propsynth::report
