#include "drawing.hpp"

#include <fmt/format.h>

#include "propsynth/logic/parse.hpp"
#include "propsynth/model/select.hpp"
#include "report/phrases.hpp"

namespace propsynth::report {

Plot empty_plot(const model::Model& model, const std::string& species, const std::string& condition) {
  const std::optional<model::Observable> found = find_observable(model, species);
  const std::string unit =
      found && found->form == model::Observable::Form::own ? model.quantities[found->quantity].unit : "";
  return {.title = label(species, display_name(model, species)) + (condition.empty() ? "" : " under " + condition),
          .time_label = fmt::format("time ({})", model.time_unit ? model.time_unit->name : "model units"),
          .value_label = fmt::format("{:.24} ({})", species, unit.empty() ? "model units" : unit)};
}

void draw(Plot& plot, const features::EnsembleSummary& summary, const std::string& label, const std::string& colour) {
  if (!summary.curve.empty())
    plot.series.push_back({label, colour, summary.grid.time, summary.median, summary.low, summary.high});
}

void draw(Plot& plot, const properties::Property& property, const features::EnsembleSummary& summary) {
  const logic::Formula formula = logic::parse(property.formula);
  if (summary.curve.empty() || columns(formula) != std::vector{summary.species} || !summary.grid.covers(reach(formula)))
    return;
  if (property.kind == "guard" && property.template_id != "levels") return;
  const std::vector<double> times = model::Grid{summary.grid.time, summary.curve.size()}.times();
  const model::Spline curve = model::Spline::holding(times, summary.curve);
  const logic::Signal signal{.curve = [&](const std::string&) -> const model::Spline& { return curve; }};
  for (Mark mark : marks_of(formula, summary.species, signal)) {
    mark.is_missed = false;
    (property.kind == "guard" ? plot.frames : plot.bands).push_back(mark);
  }
}

std::vector<std::string> legend(const properties::Setup& setup) {
  return {fmt::format(
      "Each property claims a probability of {} or more. Lines are the medians of up to {} samples, and shading "
      "spans them all. A curve must stay "
      "in a solid box and touch a dashed one; thin frames are the guards on its level.",
      setup.probability, features::pilot_samples)};
}

}  // namespace propsynth::report
