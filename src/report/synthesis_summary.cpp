#include "propsynth/report/synthesis_summary.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "phrases.hpp"
#include "propsynth/model/time_unit.hpp"
#include "propsynth/report/text.hpp"
#include "report/html/dose_response.hpp"

namespace propsynth::report {
namespace {

constexpr std::size_t plot_width = 20;
constexpr std::size_t widest_aligned_name = 40;

/// Each cell shows the value that is furthest from the cell before, so that no spike is averaged away.
std::string plot(std::span<const double> curve, bool flat) {
  constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  if (curve.empty()) return std::string(plot_width, ' ');
  const auto [low, high] = std::ranges::minmax(curve);
  std::string text;
  double shown = curve.front();
  for (std::size_t cell = 0; cell < plot_width; ++cell) {
    if (cell > 0) {
      const std::size_t first = (cell - 1) * (curve.size() - 1) / (plot_width - 1) + 1;
      const std::size_t last = std::max(first, cell * (curve.size() - 1) / (plot_width - 1));
      shown = std::ranges::max(curve.subspan(first, last - first + 1), {},
                               [shown](double value) { return std::abs(value - shown); });
    }
    const double height = flat || low == high ? 0.4 : (shown / 2 - low / 2) / (high / 2 - low / 2);
    text += bars.at(std::lround(height * (bars.size() - 1)));
  }
  return text;
}

struct Row {
  const features::EnsembleSummary* summary = nullptr;
  std::string title;
  std::string_view label;
  std::string text;
  Colour colour = Colour::green;
};

/// By species, and then by condition.
std::vector<Row> make_rows(const synth::Synthesis& synthesis, const SynthesisContext& context) {
  std::map<std::pair<std::string_view, std::string_view>, Row> known;
  for (const properties::Property& property : synthesis.properties) {
    const std::string& species = property.species.front();
    const std::string text =
        property.description.substr(property.description.starts_with(species + ' ') ? species.size() + 1 : 0);
    if (property.species.size() == 1)
      known.try_emplace({species, property.condition}, Row{.label = property.template_id, .text = text});
  }
  for (const properties::Skipped& skipped : synthesis.skipped)
    known[{skipped.species, skipped.condition}] = {
        .label = "skipped", .text = skipped.reason, .colour = Colour::yellow};

  std::map<std::string_view, std::size_t> order;
  std::vector<Row> rows;
  for (const features::EnsembleSummary& summary : synthesis.summaries) {
    order.emplace(summary.species, order.size());
    Row& row = rows.emplace_back(known[{summary.species, summary.condition}]);
    row.summary = &summary;
    row.title =
        label(summary.species, context.names.contains(summary.species) ? context.names.at(summary.species) : "");
  }
  std::ranges::stable_sort(rows, {}, [&](const Row& row) { return order.at(row.summary->species); });
  return rows;
}

std::string species_lines(const synth::Synthesis& synthesis, std::string_view time_unit,
                          const SynthesisContext& context) {
  constexpr std::size_t most_dose_rows = 60;
  const std::vector<Row> rows = make_rows(synthesis, context);
  std::size_t title_width = 1;
  std::size_t condition_width = 0;
  std::size_t label_width = 1;
  for (const Row& row : rows) {
    title_width = std::max(title_width, std::min(row.title.size(), widest_aligned_name));
    if (!row.summary->condition.empty()) condition_width = std::max(condition_width, row.summary->condition.size() + 2);
    label_width = std::max(label_width, row.label.size());
  }

  std::string lines;
  std::vector<Dose> doses;
  for (const Row& row : rows) {
    const features::EnsembleSummary& summary = *row.summary;
    const std::string horizon = summary.grid.time == synthesis.horizon.time
                                    ? ""
                                    : paint(fmt::format(" [horizon {}]", model::duration(summary.grid.time, time_unit)),
                                            Colour::dim, context.colour);
    if (!context.is_scan || rows.size() <= most_dose_rows) {
      lines += fmt::format(
          "{:<{}}  {}{:{}}{}  {}  {}{}\n", printable(row.title), title_width, summary.condition, "",
          condition_width - summary.condition.size(), plot(summary.curve, !summary.moves),
          paint(fmt::format("{:<{}}", row.label, label_width), row.colour, context.colour),
          context.is_scan && row.colour == Colour::green ? figures(summary.features, time_unit) : printable(row.text),
          horizon);
    }
    if (!context.is_scan) continue;
    doses.push_back({&summary, row.label});
    if (&row == &rows.back() || (&row + 1)->summary->species != summary.species)
      lines += printable(fmt::format("{}: {}", row.title, dose_response(std::exchange(doses, {}), time_unit))) + '\n';
  }
  return lines;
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

std::span<const features::EnsembleSummary> first_arm(const synth::Synthesis& synthesis) {
  const std::vector<features::EnsembleSummary>& all = synthesis.summaries;
  return {all.begin(), std::ranges::find_if(all, [&](const features::EnsembleSummary& summary) {
            return summary.condition != all[0].condition;
          })};
}

std::string horizon_line(const synth::Synthesis& synthesis, const synth::Options& options,
                         const SynthesisContext& context) {
  const auto summaries = first_arm(synthesis);
  std::string line = "Horizon " + model::duration(synthesis.horizon.time, options.time_unit);
  if (const auto points = synthesis.horizon.points) line += fmt::format(", {} points", *points);
  if (context.horizon_chosen) line += ", " + horizon_chosen(context.vocabulary);
  const auto own_horizon =
      std::ranges::count_if(summaries, [&](const auto& s) { return s.grid.time != synthesis.horizon.time; });
  if (own_horizon > 0) line += fmt::format("; {} species on another time scale", own_horizon);
  return printable(line) + ".\n";
}

}  // namespace

std::string synthesis_summary(const synth::Synthesis& synthesis, const synth::Options& options,
                              const SynthesisContext& context) {
  std::string text = species_lines(synthesis, options.time_unit, context);
  if (!context.is_scan) text += relation_lines(synthesis, context.colour);
  text += horizon_line(synthesis, options, context);
  if (!synthesis.failure.empty())
    text +=
        printable(fmt::format("Soon after the horizon the model fails to integrate: {}.", synthesis.failure)) + '\n';
  text += unreached_line(synthesis.unreached, options.time_unit, context.vocabulary);
  if (context.nothing_varied) text += nothing_varies(context.vocabulary) + '\n';
  for (const std::string& warning : sample_warnings(synthesis.counts)) text += printable(warning) + '\n';
  std::vector<std::string> counts;
  for (const std::string_view kind : properties::kinds) {
    const auto count = std::ranges::count(synthesis.properties, kind, &properties::Property::kind);
    if (count > 0) counts.push_back(fmt::format("{} {}{}", count, kind, count == 1 ? "" : "s"));
  }
  const std::size_t skipped = synthesis.species_skipped();
  const std::size_t species = first_arm(synthesis).size();
  text += fmt::format("Certified {} of {} species{} at probability {} or more", species - skipped, species,
                      species == synthesis.summaries.size()
                          ? ""
                          : fmt::format(" under {} conditions", synthesis.summaries.size() / species),
                      options.probability);
  if (!counts.empty()) text += fmt::format(" ({})", fmt::join(counts, ", "));
  return text + (skipped == 0 ? ".\n" : fmt::format("; {} skipped.\n", skipped));
}

}  // namespace propsynth::report
