#include "propsynth/report/synthesis_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "phrases.hpp"
#include "propsynth/report/text.hpp"
#include "propsynth/synth/duration.hpp"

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

std::string species_lines(const synth::Synthesis& synthesis, const synth::Options& options,
                          const SynthesisContext& context) {
  const bool colour = context.colour;
  const auto title = [&](const std::string& species) {
    return label(species, context.names.contains(species) ? context.names.at(species) : "");
  };
  struct Row {
    std::string_view label;
    std::string_view text;
    Colour colour;
  };
  std::map<std::string, Row> rows;
  for (const properties::Property& property : synthesis.properties) {
    std::string_view text = property.description;
    const std::string& species = property.species.front();
    if (text.starts_with(species + ' ')) text.remove_prefix(species.size() + 1);
    if (property.species.size() == 1) rows.emplace(species, Row{property.template_id, text, Colour::green});
  }
  for (const properties::Skipped& skipped : synthesis.skipped) {
    rows[skipped.species] = {"skipped", skipped.reason, Colour::yellow};
  }
  std::size_t name_width = 1;
  std::size_t label_width = 1;
  for (const auto& [species, row] : rows) {
    name_width = std::max(name_width, std::min(title(species).size(), widest_aligned_name));
    label_width = std::max(label_width, row.label.size());
  }

  std::string lines;
  for (const synth::Sketch& sketch : synthesis.sketches) {
    const Row& row = rows[sketch.species];
    std::string horizon;
    if (sketch.grid.time != synthesis.grid.time) {
      horizon = paint(fmt::format(" [horizon {}]", synth::duration(sketch.grid.time, options.time_unit)), Colour::dim,
                      colour);
    }
    lines += fmt::format(
        "{:<{}}  {}  {}  {}{}\n", printable(title(sketch.species)), name_width, plot(sketch.curve, !sketch.moves),
        paint(fmt::format("{:<{}}", row.label, label_width), row.colour, colour), printable(row.text), horizon);
  }
  return lines;
}

std::string relation_lines(const synth::Synthesis& synthesis, bool colour) {
  constexpr std::size_t most_shown = 5;
  std::string lines;
  std::size_t count = 0;
  for (const properties::Property& property : synthesis.properties) {
    if (property.kind == "relation" && ++count <= most_shown)
      lines += fmt::format("{} {}\n", paint("relation:", Colour::green, colour), printable(property.description));
  }
  return lines;
}

std::string horizon_line(const synth::Synthesis& synthesis, const synth::Options& options, bool chosen) {
  const auto& sketches = synthesis.sketches;
  std::string line = fmt::format("Horizon {}, {} points", synth::duration(synthesis.grid.time, options.time_unit),
                                 synthesis.grid.points);
  if (chosen) line += ", chosen from the dynamics (--time sets another)";
  const auto own_horizon =
      std::ranges::count_if(sketches, [&](const auto& s) { return s.grid.time != synthesis.grid.time; });
  if (own_horizon > 0) line += fmt::format("; {} species on another time scale", own_horizon);
  const auto finer =
      std::ranges::count_if(sketches, [&](const auto& s) { return s.grid.points > synthesis.grid.points; });
  if (finer > 0) line += fmt::format("; more points for {} with sharp peaks", finer);
  return printable(line) + ".\n";
}

}  // namespace

std::string synthesis_summary(const synth::Synthesis& synthesis, const synth::Options& options,
                              const SynthesisContext& context) {
  std::string text = species_lines(synthesis, options, context) + relation_lines(synthesis, context.colour);
  text += horizon_line(synthesis, options, context.horizon_chosen);
  if (context.nothing_varied) {
    text += "Nothing varied, so all samples are one curve; --vary-parameters 5% would spread them.\n";
  }
  for (const std::string& warning : census_warnings(synthesis.census)) text += printable(warning) + '\n';
  std::vector<std::string> counts;
  for (const std::string_view kind : properties::kinds) {
    const auto count = std::ranges::count(synthesis.properties, kind, &properties::Property::kind);
    if (count > 0) counts.push_back(fmt::format("{} {}{}", count, kind, count == 1 ? "" : "s"));
  }
  text +=
      fmt::format("Certified {} of {} species at probability {} or more",
                  synthesis.sketches.size() - synthesis.skipped.size(), synthesis.sketches.size(), options.probability);
  if (!counts.empty()) text += fmt::format(" ({})", fmt::join(counts, ", "));
  return text + (synthesis.skipped.empty() ? ".\n" : fmt::format("; {} skipped.\n", synthesis.skipped.size()));
}

}  // namespace propsynth::report
