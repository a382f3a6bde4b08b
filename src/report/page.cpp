#include "page.hpp"

#include <fmt/format.h>

#include "markup.hpp"
#include "phrases.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/model/select.hpp"

namespace propsynth::report {
namespace {

Markup texts(std::span<const std::string> values) {
  Markup list = Markup::type::list;
  for (const std::string& value : values) list.push_back(value.empty() ? Markup("") : text(value));
  return list;
}

/// So that no file's name is taken for a scheme, a query or a fragment.
std::string link_to(std::string_view file) {
  std::string link;
  for (const unsigned char c : file)
    link += std::isalnum(c) != 0 || c == '/' || c == '.' || c == '-' || c == '_' ? std::string(1, static_cast<char>(c))
                                                                                 : fmt::format("%{:02X}", c);
  return link;
}

Markup table(const Index& index) {
  if (index.rows.empty()) return false;
  Markup rows = Markup::type::list;
  for (const auto& [cells, file, failed] : index.rows)
    rows.push_back(object({{"first", text(cells.at(0))},
                           {"cells", texts(std::span(cells).subspan(1))},
                           {"link", text(link_to(file))},
                           {"failed", failed}}));
  return object({{"header", texts(index.header)}, {"rows", rows}});
}

Markup markup(const Card& card) {
  Markup entries = Markup::type::list;
  for (const Entry& entry : card.entries) {
    entries.push_back(object({{"tag", text(entry.tag)},
                              {"sentence", text(entry.sentence)},
                              {"formula", text(entry.formula)},
                              {"evidence", text(entry.evidence)},
                              {"message", text(entry.message)},
                              {"replay", text(entry.replay)},
                              {"failed", entry.failed}}));
  }
  return object({{"heading", text(card.plot.title)},
                 {"change", text(card.change)},
                 {"entries", entries},
                 {"svg", card.plot.series.empty() ? Markup(false) : Markup(to_svg(card.plot))}});
}

}  // namespace

std::string page(const Index& head, std::span<const std::string> notes, std::span<const Card> cards) {
  Markup list = Markup::type::list;
  for (const Card& card : cards) list.push_back(markup(card));
  return render(Page::report, object({{"title", text(head.title)},
                                      {"summary", text(head.summary)},
                                      {"notes", texts(notes)},
                                      {"table", table(head)},
                                      {"cards", list}}));
}

std::string index_html(const Index& index) { return page(index, {}, {}); }

Plot empty_plot(const model::Model& model, const std::string& species, const std::string& condition) {
  const std::optional<model::Observable> found = find_observable(model, species);
  const std::string unit =
      found && found->form == model::Observable::Form::own ? model.quantities[found->quantity].unit : "";
  return {.title = label(species, display_name(model, species)) + (condition.empty() ? "" : " under " + condition),
          .time_label = fmt::format("time ({})", model.time_unit ? model.time_unit->name : "model units"),
          .value_label = fmt::format("{:.24} ({})", species, unit.empty() ? "model units" : unit)};
}

void draw(Plot& plot, const synth::Sketch& sketch, const std::string& label, const std::string& colour) {
  if (!sketch.curve.empty())
    plot.series.push_back({label, colour, sketch.grid.time, sketch.median, sketch.low, sketch.high});
}

void draw(Plot& plot, const properties::Property& property, const synth::Sketch& sketch) {
  const logic::Formula formula = logic::parse(property.formula);
  if (sketch.curve.empty() || columns(formula) != std::vector{sketch.species} || !sketch.grid.covers(reach(formula)))
    return;
  if (property.kind == "guard" && property.template_id != "levels") return;
  const std::vector<double> times = model::Grid{sketch.grid.time, sketch.curve.size()}.times();
  for (Mark mark :
       marks_of(formula, sketch.species, {times, [&](const std::string&) { return std::span(sketch.curve); }})) {
    mark.is_missed = false;
    (property.kind == "guard" ? plot.frames : plot.bands).push_back(mark);
  }
}

std::vector<std::string> legend(const properties::Setup& setup) {
  return {
      fmt::format("Each property claims a probability of {} or more. Lines are the medians of 32 samples, and shading "
                  "spans them all. A curve must stay "
                  "in a solid box and touch a dashed one; thin frames are the guards on its level.",
                  setup.probability)};
}

}  // namespace propsynth::report
