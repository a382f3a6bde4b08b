#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "drawing.hpp"
#include "page.hpp"
#include "propsynth/model/select.hpp"
#include "propsynth/smc/claim.hpp"
#include "report/phrases.hpp"
#include "report/verdicts/edits.hpp"
#include "report/verdicts/failures.hpp"

namespace propsynth::report {
namespace {

using analysis::Result;

/// The results of one condition whose formulas start with one quantity.
struct Group {
  features::Probe probe;
  std::vector<const Result*> results;
  std::size_t summary = 0;  ///< Its number, from 1, if the model has the quantity.
};

std::vector<Group> groups_by_quantity(const analysis::Check& check, const std::string& condition) {
  std::vector<Group> groups;
  std::map<std::string, std::size_t> known;
  for (const Result& result : check.results) {
    if (result.property.condition != condition) continue;
    const std::vector<std::string> columns = logic::columns(result.formula);
    const std::string species =
        !result.property.species.empty() && std::ranges::contains(columns, result.property.species[0])
            ? result.property.species[0]
        : columns.empty() ? "Formulas"
                          : columns[0];
    const auto [found, is_new] = known.try_emplace(species, groups.size());
    if (is_new) groups.push_back({{species, result.horizon.grid()}});
    Group& group = groups[found->second];
    group.probe.grid.time = std::max(group.probe.grid.time, result.horizon.time);
    group.results.push_back(&result);
  }
  return groups;
}

Entry entry_of(const CheckReport& findings, const Result& result) {
  const std::string interval = result.evidence.samples == 0 ? ""
                                                            : fmt::format("; probability {:.3f} to {:.3f}",
                                                                          result.estimate.low, result.estimate.high);
  return {fmt::format("{}: {}", name(result.evidence.verdict),
                      result.property.template_id.empty() ? result.property.id : result.property.template_id),
          result.property.description,
          result.property.formula,
          tally(findings.check, result) + interval,
          message(result),
          can_replay(findings, result) ? findings.replay(result) : "",
          !result.holds()};
}

/// Each point shows the extreme since the last that is furthest from that, so that no spike is lost.
std::vector<double> line_of(const model::Spline& curve, const model::Grid& grid) {
  std::vector<double> line{curve.at(0)};
  for (std::size_t k = 1; k < grid.points && grid.at(k - 1) < curve.end(); ++k) {
    const auto [lowest, highest, has_nan] = curve.extremes(grid.at(k - 1), grid.at(k));
    const double last = curve.at(grid.at(k - 1));
    line.push_back(has_nan                                      ? curve.at(grid.at(k))
                   : highest.value - last > last - lowest.value ? highest.value
                                                                : lowest.value);
  }
  line.resize(grid.points, NAN);
  return line;
}

/// The first failure's sample, with the bands that it misses.
void draw_counterexample(Plot& plot, const Group& group, const sim::Engine& engine) {
  const auto failed =
      std::ranges::find_if(group.results, [](const Result* result) { return result->counterexample.has_value(); });
  if (failed == group.results.end()) return;
  const std::uint64_t sample = (*failed)->counterexample.value_or(0);
  const logic::Formula& formula = (*failed)->formula;
  if (columns(formula).empty()) return;
  const model::Grid grid = grid_to_show(**failed);
  // A jump process's whole curve can be too long to keep.
  const bool is_whole = !(*failed)->horizon.points && engine.traits().kind != sim::EngineTraits::Kind::ssa;
  const model::Horizon horizon{grid.time, is_whole ? std::nullopt : std::optional(grid.points)};
  smc::Views views;
  views.add({logic::always({0, grid.time}, logic::band(0, group.probe.column, 0)), horizon});
  const std::size_t view = views.add({formula, horizon});
  sim::Batch batch;
  engine.run({.first = sample, .views = views.all()}, [&](const sim::Batch& made) {
    batch = made;
    return nullptr;
  });
  const smc::Sample seen(views, view, batch, 0);
  plot.series.push_back(
      {fmt::format("sample {}", sample), red, grid.time, line_of(seen.signal().curve(group.probe.column), grid)});
  std::ranges::copy_if(marks_of(formula, group.probe.column, seen.signal()), std::back_inserter(plot.bands),
                       &Mark::is_missed);
}

void add_cards(const CheckReport& findings, std::size_t arm, std::vector<Card>& cards) {
  const CheckedModel& checked = findings.checked;
  const auto& [condition, engine] = checked.arms[arm];
  std::vector<Group> groups = groups_by_quantity(findings.check, condition);
  std::vector<features::Probe> probes;
  for (Group& group : groups) {
    if (!find_observable(*checked.model, group.probe.column)) continue;
    probes.push_back(group.probe);
    group.summary = probes.size();
  }
  const std::vector<features::EnsembleSummary> summaries = survey(*engine, probes);
  const std::vector<features::EnsembleSummary> earlier =
      checked.before.empty() ? std::vector<features::EnsembleSummary>() : survey(*checked.before[arm].engine, probes);
  std::map<std::string_view, const analysis::Change*> changes;
  for (const analysis::Change& change : findings.changes) {
    if (change.condition == condition) changes[change.species] = &change;
  }

  for (const Group& group : groups) {
    Card& card = cards.emplace_back(Card{.plot = empty_plot(*checked.model, group.probe.column, condition)});
    card.subject = {group.probe.column, condition};
    for (const Result* result : group.results) card.entries.push_back(entry_of(findings, *result));
    if (const analysis::Change* change = changes[group.probe.column]) {
      card.change = change->description;
      draw(card.plot, change->before, "old", grey);
    }
    if (group.summary == 0) continue;
    if (!earlier.empty()) draw(card.plot, earlier[group.summary - 1], "before", grey);
    const features::EnsembleSummary& summary = summaries[group.summary - 1];
    draw(card.plot, summary, !findings.changes.empty() ? "new" : earlier.empty() ? "population" : "after", blue);
    if (!findings.changes.empty()) continue;
    for (const Result* result : group.results) {
      if (result->holds()) draw(card.plot, result->property, summary);
    }
    draw_counterexample(card.plot, group, *engine);
  }
}

Index head_of(const CheckReport& findings, std::span<const FailedSpecies> failed, std::span<const Card> cards) {
  const std::string& file = findings.check.model.file;
  const std::string& model_name = findings.checked.model->name;
  const std::string title = model_name.empty() ? file : fmt::format("{} ({})", file, model_name);
  Index head{.title = "Check of " + title, .summary = totals(findings)};
  if (std::string opening = headline(findings).text; !opening.empty()) head.headlines.push_back(std::move(opening));
  const auto card_of = [&](const std::string& species, const std::string& condition) {
    const auto found = std::ranges::find(cards, std::pair(species, condition), &Card::subject);
    return found == cards.end() ? std::nullopt : std::optional<std::size_t>(found - cards.begin());
  };
  if (findings.calibration != nullptr) {
    head.title = "Calibration of " + title;
    head.header = {"Unknown", "Value", "Accepted", "Searched"};
    for (const analysis::Finding& finding : findings.calibration->findings)
      head.rows.push_back({{finding.unknown.id, fmt::to_string(finding.value), range_of(finding),
                            fmt::format("{} to {}", finding.unknown.low, finding.unknown.high)}});
  }
  if (findings.calibration != nullptr) return head;
  head.headlines.append_range(edit_lines(findings));
  head.headlines.append_range(edit_notes(findings));
  if (findings.changes.empty()) {
    head.header = {"Species", "Failing", "How"};
    for (const FailedSpecies& next : failed)
      head.rows.push_back(
          {.cells = {next.label(), next.share(), next.words()}, .card = card_of(next.species, next.condition)});
    return head;
  }
  head.title = "What changed in " + title;
  head.header = {"Species", "Status", "How"};
  for (const analysis::Change& change : findings.changes) {
    if (change.status != analysis::Change::Status::unchanged)
      head.rows.push_back({.cells = {label(change), std::string(name(change.status)), change.description},
                           .card = card_of(change.species, change.condition)});
  }
  return head;
}

}  // namespace

std::string check_html(const CheckReport& findings) {
  std::vector<Card> cards;
  for (std::size_t arm = 0; arm < findings.checked.arms.size(); ++arm) add_cards(findings, arm, cards);
  const std::vector<FailedSpecies> failed = failed_species(findings);
  std::map<std::pair<std::string, std::string>, std::size_t> ranks;
  for (const FailedSpecies& next : failed) ranks.emplace(std::pair(next.species, next.condition), ranks.size() + 1);
  // A card without a rank fails only a user's own formulas, or nothing.
  std::ranges::stable_sort(cards, {}, [&](const Card& card) {
    return std::pair(std::ranges::none_of(card.entries, &Entry::failed), ranks[card.subject]);
  });
  std::vector<std::string> notes = legend(findings.check.setup);
  notes.insert(notes.end(), findings.check.warnings.begin(), findings.check.warnings.end());
  return page(head_of(findings, failed, cards), notes, cards);
}

}  // namespace propsynth::report
