#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "markdown.hpp"
#include "phrases.hpp"
#include "propsynth/properties/file.hpp"
#include "propsynth/properties/json.hpp"
#include "propsynth/report/coverage_report.hpp"
#include "propsynth/report/html.hpp"
#include "propsynth/report/text.hpp"

namespace propsynth::report {
namespace {

using analysis::Element;

constexpr std::array coverage_header{"Element", "Kind", "Down", "Up", "Noticed by"};

/// Infinite for one that nothing guards.
double looseness(const Element& element) {
  return element.finest() != nullptr ? std::abs(std::log(element.finest()->factor)) : HUGE_VAL;
}

std::vector<const Element*> loosest_first(const analysis::Coverage& coverage) {
  std::vector<const Element*> elements;
  for (const Element& element : coverage.elements) elements.push_back(&element);
  std::ranges::stable_sort(elements, std::greater(), [](const Element* element) { return looseness(*element); });
  return elements;
}

std::vector<std::string> cells_of(const Element& element) {
  const auto factor = [](const std::optional<analysis::Detection>& found) {
    return found ? fmt::format("×{}", found->factor) : "none";
  };
  return {label(element.id, element.name), std::string(element.kind), factor(element.down), factor(element.up),
          element.finest() != nullptr ? element.finest()->property : "nothing"};
}

std::string coverage_totals(const CoverageReport& report) {
  const analysis::Coverage& coverage = report.coverage;
  if (coverage.guarded() == 0)
    return "The properties guard nothing: they hold with any one reaction or constant changed tenfold.";
  const auto is_tight = [](const Element& element) {
    return element.down && element.up && 2 * element.down->factor >= 1 && element.up->factor <= 2;
  };
  return fmt::format(
      "The properties guard {} of {} reactions and constants ({}%), {} of them both ways within a factor of 2{}.",
      coverage.guarded(), coverage.elements.size(), std::floor(100 * coverage.covered()),
      std::ranges::count_if(coverage.elements, is_tight),
      coverage.covered() >= report.least.value_or(0)
          ? ""
          : fmt::format("; at least {:g}% must be guarded", 100 * report.least.value_or(0)));
}

std::vector<std::string> coverage_notes(const analysis::Coverage& coverage) {
  const auto some = [](const std::vector<std::string>& ids) {
    return ids.size() == 1 ? ids[0] : fmt::format("{} and {} more", ids[0], ids.size() - 1);
  };
  std::vector<std::string> notes;
  if (!coverage.inert.empty())
    notes.push_back(fmt::format("Constants that are 0 or act on nothing are not counted: {}.", some(coverage.inert)));
  if (!coverage.failing.empty())
    notes.push_back(fmt::format("The check fails on the model as it is, and these properties are not used: {}.",
                                some(coverage.failing)));
  return notes;
}

}  // namespace

std::string coverage_json(const CoverageReport& report) {
  using properties::Json;
  const analysis::Coverage& coverage = report.coverage;
  Json json{{"format", properties::format},
            {"model", coverage.model},
            {"covered", properties::rounded(coverage.covered(), 6)}};
  if (report.least) json["least"] = properties::number(*report.least);
  for (const Element& element : coverage.elements) {
    const auto factor = [](const std::optional<analysis::Detection>& found) {
      return found ? properties::number(found->factor) : Json();
    };
    const auto property = [](const analysis::Detection* found) {
      return found != nullptr ? Json(found->property) : Json();
    };
    json["elements"].push_back({{"id", element.id},
                                {"kind", element.kind},
                                {"down", factor(element.down)},
                                {"up", factor(element.up)},
                                {"property", property(element.finest())},
                                {"property_down", property(element.down ? &*element.down : nullptr)},
                                {"property_up", property(element.up ? &*element.up : nullptr)}});
  }
  json["inert"] = coverage.inert;
  json["failing"] = coverage.failing;
  return properties::dump(json, {"elements"});
}

std::string coverage_markdown(const CoverageReport& report) {
  std::string text = fmt::format("### {} Coverage of {}\n\n{}\n", report.passes() ? "✅" : "❌",
                                 markdown::escaped(report.coverage.model.file), coverage_totals(report));
  for (const std::string& note : coverage_notes(report.coverage))
    text += fmt::format("\n{}\n", markdown::escaped(note));
  std::vector<std::string> rows;
  for (const Element* element : loosest_first(report.coverage))
    rows.push_back(
        fmt::format("| {} |", fmt::join(std::views::transform(cells_of(*element), markdown::escaped), " | ")));
  return text + markdown::table(fmt::format("| {} |", fmt::join(coverage_header, " | ")), std::move(rows));
}

std::string coverage_html(const CoverageReport& report) {
  Index index{.title = "Coverage of " + report.coverage.model.file,
              .summary = "Each row gives the smallest change, down and up, at which a check fails.",
              .header = {std::from_range, coverage_header},
              .headlines = {coverage_totals(report)}};
  index.headlines.append_range(coverage_notes(report.coverage));
  for (const Element* element : loosest_first(report.coverage))
    index.rows.push_back({.cells = cells_of(*element), .failed = element->finest() == nullptr});
  return index_html(index);
}

std::string coverage_summary(const CoverageReport& report, bool colour) {
  constexpr std::size_t usual_lines = 20;
  std::vector<const Element*> elements = loosest_first(report.coverage);
  if (!report.shows_all) elements.resize(std::min(elements.size(), usual_lines));
  std::size_t width = 0;
  for (const Element* element : elements) width = std::max(width, printable(label(element->id, element->name)).size());
  const auto line = [&](const auto& cells) {
    return printable(fmt::format("{:<{}}  {:<9}  {:<5}  {:<5}  {}", cells[0],
                                 std::max(width, std::string_view(coverage_header[0]).size()), cells[1], cells[2],
                                 cells[3], cells[4]));
  };
  std::string text = paint(line(coverage_header), Colour::dim, colour) + '\n';
  for (const Element* element : elements)
    text += paint(line(cells_of(*element)), Colour::red, colour && element->finest() == nullptr) + '\n';
  if (const std::size_t left = report.coverage.elements.size() - elements.size(); left > 0) {
    text += hinted(fmt::format("… and {} more, guarded at least as closely", left), {{Setting::all, "lists every one"}},
                   report.vocabulary) +
            ".\n";
  }
  for (const std::string& note : coverage_notes(report.coverage)) text += printable(note) + '\n';
  return text + coverage_totals(report) + '\n';
}

}  // namespace propsynth::report
