#include <fmt/ranges.h>

#include <algorithm>

#include "propsynth/report/check_report.hpp"
#include "propsynth/report/text.hpp"
#include "report/phrases.hpp"

namespace propsynth::report {
namespace {

using properties::Verdict;
using Status = analysis::Change::Status;

constexpr std::size_t widest_aligned = 40;
constexpr std::size_t most_listed = 12;  // With more properties than this, those that hold are only counted.

Colour colour_of(Verdict verdict) {
  return verdict == Verdict::holds ? Colour::green : verdict == Verdict::violated ? Colour::red : Colour::yellow;
}

Colour colour_of(Status status) {
  return status == Status::added ? Colour::green : status == Status::uncompared ? Colour::yellow : Colour::red;
}

std::string result_lines(const CheckReport& findings, bool colour) {
  const analysis::Check& check = findings.check;
  std::vector<const analysis::Result*> shown;
  std::size_t width = 1;
  for (const analysis::Result& result : check.results) {
    if (result.holds() && (check.results.size() > most_listed || !findings.changes.empty())) continue;
    // A diff has said what became of each species.
    if (!findings.changes.empty() && (result.property.species.size() == 1 || result.evidence.samples == 0)) continue;
    shown.push_back(&result);
    width = std::max(width, std::min(label(result).size(), widest_aligned));
  }
  std::string text;
  std::string replay;
  for (const analysis::Result* result : shown) {
    const Verdict verdict = result->evidence.verdict;
    text += fmt::format("{}  {:<{}}  {}", paint(fmt::format("{:<9}", name(verdict)), colour_of(verdict), colour),
                        printable(label(*result)), width, tally(check, *result));
    if (result->evidence.satisfied > 0)
      text += fmt::format(", probability {:.3f} to {:.3f}", result->estimate.low, result->estimate.high);
    if (!result->holds() && result->property.description.empty())
      text += fmt::format("\n{:11}{}", "", printable(result->property.formula));
    if (!result->message.empty()) text += fmt::format("\n{:11}{}", "", printable(message(*result)));
    text += '\n';
    if (replay.empty() && can_replay(findings, *result) && findings.changes.empty())
      replay = printable(fmt::format("To see {} fail: {}", label(*result), findings.replay(*result))) + '\n';
  }
  return text + replay;
}

std::string change_lines(std::span<const analysis::Change> changes, bool colour) {
  std::size_t width = 1;
  for (const analysis::Change& change : changes) {
    if (change.status != Status::unchanged) width = std::max(width, std::min(label(change).size(), widest_aligned));
  }
  std::string text;
  for (const analysis::Change& change : changes) {
    if (change.status == Status::unchanged) continue;
    text += fmt::format("{}  {:<{}}  {}\n",
                        paint(fmt::format("{:<9}", name(change.status)), colour_of(change.status), colour),
                        printable(label(change)), width, printable(change.description));
  }
  return text;
}

std::string parameter_lines(const analysis::Calibration& calibration) {
  std::size_t width = 1;
  for (const analysis::Finding& finding : calibration.findings) width = std::max(width, finding.unknown.id.size());
  std::string text;
  for (const analysis::Finding& finding : calibration.findings)
    text += fmt::format("{:<{}} = {:<12.7g}{}{}\n", printable(finding.unknown.id), width, finding.value,
                        finding.range ? "  accepted from " : "", range_of(finding));
  const auto [evaluations, starts, accepted, was_stopped] = calibration.effort;
  return text + fmt::format("{} of {} starts found a solution, in {} evaluations{}.\n", accepted, starts, evaluations,
                            accepted == 0 ? "; these values came closest" : "");
}

}  // namespace

std::string check_summary(const CheckReport& findings, bool colour) {
  return fmt::format("{}{}{}{}\n", change_lines(findings.changes, colour), result_lines(findings, colour),
                     findings.calibration != nullptr ? parameter_lines(*findings.calibration) : "", totals(findings));
}

std::string update_summary(const analysis::Update& update, const std::string& file, bool is_restated,
                           std::string_view time_unit, Vocabulary vocabulary) {
  if (update.empty())
    return fmt::format("No property of {} needs refitting{}.\n", printable(file),
                       is_restated ? "; it now has the new names, units or settings" : "");
  std::string text = fmt::format("Updated {}:\n", printable(file));
  const auto list = [&](std::string_view verb, std::span<const std::string> ids) {
    if (ids.empty()) return;
    const std::string shown = fmt::to_string(fmt::join(ids.first(std::min(ids.size(), most_listed)), ", "));
    text += fmt::format("  {} {}: {}{}\n", verb, ids.size(), printable(shown), ids.size() > most_listed ? ", …" : "");
  };
  list("refitted", update.refitted);
  list("added", update.added);
  list("removed", update.removed);
  return text + unreached_line(update.unreached, time_unit, vocabulary);
}

}  // namespace propsynth::report
