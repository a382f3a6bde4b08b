#include <fmt/ranges.h>

#include <algorithm>

#include "edits.hpp"
#include "failures.hpp"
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

/// How many rows are shown of some, and a line on the others.
std::pair<std::size_t, std::string> rows_shown(const CheckReport& findings, std::size_t count) {
  if (findings.shows_all || count <= most_listed) return {count, ""};
  return {most_listed, hinted(fmt::format("… and {} more species", count - most_listed),
                              {{Setting::all, "lists every failure"}}, findings.vocabulary) +
                           ".\n"};
}

std::string status_cell(std::string_view word, Colour colour, bool enabled) {
  return paint(fmt::format("{:<9}", word), colour, enabled);
}

std::string result_line(const analysis::Check& check, const analysis::Result& result, std::size_t width, bool colour) {
  const Verdict verdict = result.evidence.verdict;
  std::string text = fmt::format("{}  {:<{}}  {}", status_cell(name(verdict), colour_of(verdict), colour),
                                 printable(label(result)), width, tally(check, result));
  if (result.evidence.satisfied > 0)
    text += fmt::format(", probability {:.3f} to {:.3f}", result.estimate.low, result.estimate.high);
  if (!result.holds() && result.property.description.empty())
    text += fmt::format("\n{:11}{}", "", printable(result.property.formula));
  std::vector<std::string> values;
  for (const auto& [term, value] : result.measurements) {
    if (!std::isnan(value)) values.push_back(fmt::format("{} is about {}", term, figure(value)));
  }
  if (result.holds() && !values.empty()) text += printable(fmt::format("; {}", fmt::join(values, ", ")));
  if (!result.message.empty()) text += fmt::format("\n{:11}{}", "", printable(message(result)));
  return text + '\n';
}

/// A user's own formulas, and what holds if there are few properties.
std::string result_lines(const CheckReport& findings, bool colour) {
  const analysis::Check& check = findings.check;
  const bool lists_holding = findings.changes.empty() && (findings.shows_all || check.results.size() <= most_listed);
  std::vector<const analysis::Result*> shown;
  std::size_t width = 1;
  for (const analysis::Result& result : check.results) {
    if (result.holds() ? !lists_holding : is_grouped(result)) continue;
    shown.push_back(&result);
    width = std::max(width, std::min(label(result).size(), widest_aligned));
  }
  std::string text;
  for (const analysis::Result* result : shown) text += result_line(check, *result, width, colour);
  return text;
}

/// Each with its failing properties, unless there are many.
std::string species_lines(const CheckReport& findings, std::vector<FailedSpecies> all, bool colour) {
  // A diff has said what became of each species whose own properties fail.
  if (!findings.changes.empty()) {
    std::erase_if(all, [](const FailedSpecies& species) {
      return std::ranges::any_of(species.failed, [](const auto* result) {
        return result->property.species.size() == 1 || result->evidence.samples == 0;
      });
    });
  }
  const auto [count, rest] = rows_shown(findings, all.size());
  const analysis::Check& check = findings.check;
  const bool lists_each = findings.shows_all || check.results.size() - check.count(Verdict::holds) <= most_listed;
  std::size_t width = 1;
  for (const FailedSpecies& species : std::span(all).first(count))
    width = std::max(width, std::min(species.label().size(), widest_aligned));
  std::string text;
  for (const FailedSpecies& species : std::span(all).first(count)) {
    const auto verdict_of = [](const analysis::Result* result) { return result->evidence.verdict; };
    const Verdict verdict =
        std::ranges::contains(species.failed, Verdict::violated, verdict_of) ? Verdict::violated : Verdict::undecided;
    text += fmt::format("{}  {:<{}}  {} {}\n", status_cell(name(verdict), colour_of(verdict), colour),
                        printable(species.label()), width, printable(species.words()),
                        paint('[' + species.share() + ']', Colour::dim, colour));
    for (const analysis::Result* result : lists_each ? species.failed : std::vector<const analysis::Result*>()) {
      const std::string why = message(*result) == species.words() ? "" : ": " + message(*result);
      text +=
          fmt::format("{:11}{}\n", "", printable(fmt::format("{}, {}{}", label(*result), tally(check, *result), why)));
    }
  }
  return text + rest;
}

std::string replay_line(const CheckReport& findings, std::span<const FailedSpecies> failed) {
  if (!findings.changes.empty()) return "";
  for (const analysis::Result* result : failures_in_order(findings, failed)) {
    if (!result->origin.empty() && is_grouped(*result))
      return printable(fmt::format("{} first fails in {}.", label(*result), result->origin)) + '\n';
    if (can_replay(findings, *result))
      return printable(fmt::format("To see {} fail: {}", label(*result), findings.replay(*result))) + '\n';
  }
  return "";
}

std::string change_lines(const CheckReport& findings, bool colour) {
  const auto listed =
      std::ranges::find(findings.changes, Status::unchanged, &analysis::Change::status) - findings.changes.begin();
  const auto [count, rest] = rows_shown(findings, listed);
  std::size_t width = 1;
  for (const analysis::Change& change : findings.changes.first(count))
    width = std::max(width, std::min(label(change).size(), widest_aligned));
  std::string text;
  for (const analysis::Change& change : findings.changes.first(count)) {
    text += fmt::format("{}  {:<{}}  {}\n", status_cell(name(change.status), colour_of(change.status), colour),
                        printable(label(change)), width, printable(change.description));
  }
  return text + rest;
}

std::string edit_section(const CheckReport& findings, bool colour) {
  std::string text;
  for (const std::string& line : edit_lines(findings))
    text += fmt::format("{}  {}\n", status_cell("edit", Colour::yellow, colour), printable(line));
  for (const std::string& note : edit_notes(findings)) text += printable(note) + '\n';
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
  return text + fmt::format("{} solution{} accepted, after {} starts and {} evaluations{}.\n", accepted,
                            accepted == 1 ? " was" : "s were", starts, evaluations,
                            accepted == 0 ? "; these values came closest" : "");
}

}  // namespace

std::string check_summary(const CheckReport& findings, bool colour) {
  const std::vector<FailedSpecies> failed = failed_species(findings);
  const std::string opening = printable(headline(findings).text);
  return fmt::format("{}{}{}{}{}{}{}{}\n", opening.empty() ? "" : opening + '\n', edit_section(findings, colour),
                     change_lines(findings, colour), species_lines(findings, failed, colour),
                     result_lines(findings, colour), replay_line(findings, failed),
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
  if (update.exercise) text += exercise_line(*update.exercise, vocabulary) + '\n';
  return text + unreached_line(update.unreached, time_unit, vocabulary);
}

}  // namespace propsynth::report
