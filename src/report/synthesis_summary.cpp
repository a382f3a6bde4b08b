#include "propsynth/report/synthesis_summary.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <ranges>
#include <utility>

#include "dose_response.hpp"
#include "overview.hpp"
#include "phrases.hpp"
#include "propsynth/model/digits.hpp"
#include "propsynth/model/time_unit.hpp"
#include "propsynth/report/text.hpp"
#include "stimuli.hpp"

namespace propsynth::report {
namespace {

using features::EnsembleSummary;

/// With the headlines and the totals, this many rows fit a screen.
constexpr std::size_t usual_rows = 16;
/// With no more rows than this, each also has the sentence of its shape.
constexpr std::size_t few_rows = 4;
constexpr std::size_t widest_aligned_name = 40;

/// Prints rows of species, in columns.
class SpeciesRows {
 public:
  SpeciesRows(const synth::Synthesis& synthesis, std::string_view time_unit, const SynthesisContext& context)
      : synthesis_(synthesis), time_unit_(time_unit), context_(context) {
    for (const properties::Property& property : synthesis.properties) {
      if (property.species.size() == 1) mains_.try_emplace({property.species[0], property.condition}, &property);
    }
    for (const properties::Skipped& skipped : synthesis.skipped)
      reasons_[{skipped.species, skipped.condition}] = skipped.reason;
  }

  [[nodiscard]] std::string_view shape(const EnsembleSummary& summary) const {
    const auto main = mains_.find(subject(summary));
    return is_skipped(summary) || main == mains_.end() ? std::string_view("skipped") : main->second->template_id;
  }
  [[nodiscard]] bool is_skipped(const EnsembleSummary& summary) const { return reasons_.contains(subject(summary)); }

  /// Makes the columns wide enough for a row that will be printed.
  void measure(const std::string& title, const EnsembleSummary& summary) {
    title_width_ = std::max(title_width_, std::min(title.size(), widest_aligned_name));
    shape_width_ = std::max(shape_width_, shape(summary).size());
  }

  [[nodiscard]] std::string row(const std::string& title, const EnsembleSummary& summary, bool has_sentence) const {
    const bool skipped = is_skipped(summary);
    std::string text = fmt::format("  {:<{}}  {}  {}  {}", printable(title), title_width_, sparkline(summary),
                                   paint(fmt::format("{:<{}}", shape(summary), shape_width_),
                                         skipped ? Colour::yellow : Colour::green, context_.colour),
                                   printable(skipped ? reasons_.at(subject(summary)) : figures(summary, time_unit_)));
    if (summary.grid.time != synthesis_.horizon.time)
      text += paint(fmt::format(" [horizon {}]", model::duration(summary.grid.time, time_unit_)), Colour::dim,
                    context_.colour);
    if (const auto main = mains_.find(subject(summary)); has_sentence && !skipped && main != mains_.end())
      text += "\n    " + paint(printable(main->second->description), Colour::dim, context_.colour);
    return text + '\n';
  }

 private:
  using Subject = std::pair<std::string_view, std::string_view>;
  static Subject subject(const EnsembleSummary& summary) { return {summary.species, summary.condition}; }

  const synth::Synthesis& synthesis_;
  std::string_view time_unit_;
  const SynthesisContext& context_;
  std::map<Subject, const properties::Property*> mains_;
  std::map<Subject, std::string_view> reasons_;
  std::size_t title_width_ = 1;
  std::size_t shape_width_ = 1;
};

/// Gives each group a row in turn, until there are enough. Species that never move are named in a headline.
std::vector<std::size_t> rows_for(std::span<const Alike> groups, std::size_t most) {
  std::vector<std::size_t> counts(groups.size());
  for (std::size_t round = 0, left = most; round < most && left > 0; ++round) {
    for (std::size_t i = 0; i < groups.size() && left > 0; ++i) {
      if (round >= groups[i].members.size()) continue;
      ++counts[i];
      --left;
    }
  }
  return counts;
}

/// Returns how many species it leaves out.
std::size_t add_behaviours(const synth::Synthesis& synthesis, Summaries summaries, std::size_t most_rows,
                           std::string_view time_unit, const SynthesisContext& context, std::string& text) {
  std::vector<Alike> groups = groups_of(summaries, synthesis.behaviours);
  // Beside chosen inputs, each condition has room for only the first sentence, and none for what stays still.
  const bool is_brief =
      std::ranges::contains(synthesis.conditions, sim::Stimulus::input, &sim::Condition::chosen) && !context.shows_all;
  const std::vector<std::string> lines = headlines(groups, time_unit);
  for (const std::string& line : lines | std::views::take(is_brief ? 1 : lines.size())) text += printable(line) + '\n';
  if (is_brief)
    std::erase_if(groups,
                  [](const Alike& group) { return std::ranges::none_of(group.members, &EnsembleSummary::moves); });
  SpeciesRows rows(synthesis, time_unit, context);
  const std::vector<std::size_t> counts = rows_for(groups, std::min(most_rows, summaries.size()));
  std::vector<std::vector<const EnsembleSummary*>> shown;
  for (const auto& [group, count] : std::views::zip(groups, counts)) {
    for (const EnsembleSummary* member : shown.emplace_back(largest(group.members, count)))
      rows.measure(label(member->species, member->name), *member);
  }
  const bool has_sentences = context.shows_all || synthesis.summaries.size() <= few_rows;
  std::size_t left_out = summaries.size();
  for (const auto& [group, members] : std::views::zip(groups, shown)) {
    const std::size_t size = group.members.size();
    if (summaries.size() > few_rows && !members.empty() && !synthesis.behaviours.empty()) {
      text += printable(fmt::format("{} {}{}:", size, size == 1 ? group.behaviour.singular : group.behaviour.plural,
                                    members.size() < size ? ", among them" : "")) +
              '\n';
    }
    for (const EnsembleSummary* member : members)
      text += rows.row(label(member->species, member->name), *member, has_sentences);
    left_out -= members.size();
  }
  return left_out;
}

std::string left_out_line(std::size_t count, const SynthesisContext& context) {
  if (count == 0) return "";
  return hinted(fmt::format("{} more row{} left out", count, count == 1 ? " is" : "s are"),
                {{Setting::all, "shows every one"}}, context.vocabulary) +
         ".\n";
}

std::string behaviour_lines(const synth::Synthesis& synthesis, std::string_view time_unit,
                            const SynthesisContext& context) {
  std::vector<Summaries> conditions = by_condition(synthesis);
  std::size_t left_out = 0;
  // What follows a nudge is no behaviour of the model, and the reason for a steady state says all there is to it.
  std::erase_if(conditions, [&](Summaries summaries) {
    const std::optional<sim::Stimulus> kind = chosen_as(synthesis.conditions, summaries[0].condition);
    const bool rests = std::ranges::none_of(summaries, &EnsembleSummary::moves);
    return !context.shows_all && (kind == sim::Stimulus::nudge || (kind == sim::Stimulus::state && rests));
  });
  // A model that waits for its input has nothing to show without it.
  const auto is_idle = [&](Summaries summaries) {
    return conditions.size() > 1 && summaries[0].condition.empty() &&
           std::ranges::none_of(summaries, &EnsembleSummary::moves);
  };
  const std::size_t rows_each = usual_rows / (conditions.size() - (is_idle(conditions[0]) ? 1 : 0));
  std::string text = multistability_line(synthesis.conditions);
  if (!text.empty()) text += '\n';
  for (const Summaries summaries : conditions) {
    if (!summaries[0].condition.empty()) {
      text += fmt::format("Under {}:\n", printable(summaries[0].condition));
    } else if (conditions.size() > 1) {
      text += "As its file states it:\n";
    }
    const std::size_t most = context.shows_all ? summaries.size() : is_idle(summaries) ? 0 : rows_each;
    left_out += add_behaviours(synthesis, summaries, most, time_unit, context, text);
  }
  return text + left_out_line(left_out, context);
}

/// A row for each dose if there are few, and then each species' responses: the steepest, if there are many.
std::string scan_lines(const synth::Synthesis& synthesis, const synth::Options& options,
                       const SynthesisContext& context) {
  constexpr std::size_t most_dose_rows = 30;
  const std::vector<Summaries> conditions = by_condition(synthesis);
  std::map<std::string_view, std::vector<const properties::DoseResponse*>> responses;
  for (const properties::DoseResponse& response : synthesis.dose_responses)
    responses[response.species].push_back(&response);
  std::vector<std::size_t> order(std::from_range, std::views::iota(0UZ, conditions[0].size()));
  const bool is_brief = !context.shows_all && synthesis.summaries.size() > most_dose_rows;
  if (is_brief) {
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) {
      const auto& own = responses[conditions[0][i].species];
      return own.empty() ? std::pair(false, 0.0) : interest_of(*own[0]);
    });
    order.resize(std::min(order.size(), usual_rows));
  }
  SpeciesRows rows(synthesis, options.time_unit, context);
  for (const EnsembleSummary& summary : synthesis.summaries) rows.measure(summary.condition, summary);
  std::string text = printable(steepest_line(synthesis.dose_responses, options.names));
  if (!text.empty()) text += '\n';
  for (const std::size_t i : order) {
    const std::string title = label(conditions[0][i].species, conditions[0][i].name);
    for (const properties::DoseResponse* response : responses[conditions[0][i].species]) {
      text += printable(fmt::format("{}: {}", title, response_words(*response))) + '\n';
      if (is_brief) break;
    }
    if (is_brief) continue;
    std::vector<Dose> doses;
    for (const Summaries summaries : conditions) {
      doses.push_back({&summaries[i], rows.shape(summaries[i])});
      text += rows.row(summaries[i].condition, summaries[i], false);
    }
    text += printable(fmt::format("{}: {}", title, shapes_and_times(doses, options.time_unit))) + '\n';
  }
  return text + left_out_line(is_brief ? synthesis.summaries.size() : 0, context);
}

std::string relation_lines(const synth::Synthesis& synthesis, bool colour) {
  constexpr std::size_t most_shown = 5;
  std::string lines;
  std::size_t count = 0;
  for (const properties::Property& property : synthesis.properties) {
    if (property.kind == "relation" && ++count <= most_shown)
      lines += fmt::format(
          "{} {}\n", paint(property.condition.empty() ? "relation:" : property.condition + ":", Colour::green, colour),
          printable(property.description));
  }
  return lines;
}

std::string horizon_line(const synth::Synthesis& synthesis, const synth::Options& options,
                         const SynthesisContext& context) {
  const auto summaries = by_condition(synthesis)[0];
  std::string line = "Horizon " + model::duration(synthesis.horizon.time, options.time_unit);
  if (options.grid.start > 0)
    line += fmt::format(", described from {}, from which the times above count",
                        model::duration(options.grid.start, options.time_unit));
  if (const auto points = synthesis.horizon.points) line += fmt::format(", {} points", *points);
  if (context.horizon_chosen) line += ", " + horizon_chosen(context.vocabulary);
  const auto own_horizon =
      std::ranges::count_if(summaries, [&](const auto& s) { return s.grid.time != synthesis.horizon.time; });
  if (own_horizon > 0) line += fmt::format("; {} species on another time scale", own_horizon);
  return printable(line) + ".\n";
}

/// What comes before a late stimulus is often only a run to rest, which the model's authors do not show.
std::string action_line(const synth::Synthesis& synthesis, const synth::Options& options,
                        const SynthesisContext& context) {
  constexpr double least_share = 0.05;
  const double time = model::to_digits(synthesis.first_action.value_or(0), 6);
  const double horizon = synthesis.horizon.time;
  if (!context.horizon_chosen || time < least_share * horizon || time >= horizon) return "";
  return printable(hinted("The model first acts by the clock at " + model::duration(time, options.time_unit),
                          {{Setting::time, fmt::format("{}:END describes only what follows", time)}},
                          context.vocabulary)) +
         ".\n";
}

}  // namespace

std::string synthesis_summary(const synth::Synthesis& synthesis, const synth::Options& options,
                              const SynthesisContext& context) {
  std::string text = context.title.empty() ? "" : printable(context.title) + '\n';
  text += context.is_scan ? scan_lines(synthesis, options, context)
                          : behaviour_lines(synthesis, options.time_unit, context);
  if (!context.is_scan && (context.shows_all || synthesis.summaries.size() <= few_rows))
    text += relation_lines(synthesis, context.colour);
  text += horizon_line(synthesis, options, context);
  text += action_line(synthesis, options, context);
  if (!synthesis.failure.empty())
    text +=
        printable(fmt::format("Soon after the horizon the model fails to integrate: {}.", synthesis.failure)) + '\n';
  text += unreached_line(synthesis.unreached, options.time_unit, context.vocabulary);
  for (const std::string& line : stimulus_lines(synthesis, context.vocabulary)) text += printable(line) + '\n';
  if (context.nothing_varied && synthesis.conditions.empty()) text += nothing_varies(context.vocabulary) + '\n';
  for (const std::string& warning : sample_warnings(synthesis.counts)) text += printable(warning) + '\n';
  std::vector<std::string> counts;
  for (const std::string_view kind : properties::kinds) {
    const auto count = std::ranges::count(synthesis.properties, kind, &properties::Property::kind);
    if (count > 0)
      counts.push_back(fmt::format("{} {}{}", count, kind, count == 1 || kind == "qualitative" ? "" : "s"));
  }
  const std::size_t skipped = synthesis.species_skipped();
  const std::size_t species = by_condition(synthesis)[0].size();
  text += fmt::format(
      "Certified {} of {} species{} at probability {} or more", species - skipped, species,
      species == synthesis.summaries.size() ? "" : fmt::format(" under {} conditions", by_condition(synthesis).size()),
      options.probability);
  if (!counts.empty()) text += fmt::format(" ({})", fmt::join(counts, ", "));
  text += skipped == 0 ? ".\n" : fmt::format("; {} skipped.\n", skipped);
  return synthesis.exercise ? text + exercise_line(*synthesis.exercise, context.vocabulary) + '\n' : text;
}

}  // namespace propsynth::report
