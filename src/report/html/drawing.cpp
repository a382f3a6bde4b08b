#include "drawing.hpp"

#include <fmt/format.h>

#include <numeric>

#include "propsynth/features/dose_response.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/model/select.hpp"
#include "report/dose_response.hpp"
#include "report/phrases.hpp"

namespace propsynth::report {
namespace {

bool has_units(const logic::Formula& formula) {
  return formula.window.from_unit != 0 || formula.window.to_unit != 0 ||
         std::ranges::any_of(formula.operands, has_units) ||
         std::ranges::any_of(formula.terms, [](const logic::Term& term) { return term.unit != 0; });
}

}  // namespace

Plot empty_plot(const model::Model& model, const std::string& species, const std::string& condition) {
  const std::optional<model::Observable> found = find_observable(model, species);
  const std::string unit =
      found && found->form == model::Observable::Form::own ? model.quantities[found->quantity].unit : "";
  return {.title = label(species, display_name(model, species)) + under(condition),
          .time_label = fmt::format("time ({})", model.time_unit ? model.time_unit->name : "model units"),
          .value_label = fmt::format("{:.24} ({})", species, unit.empty() ? "model units" : unit)};
}

void draw(Plot& plot, const features::EnsembleSummary& summary, const std::string& label, const std::string& colour) {
  if (!summary.curve.empty())
    plot.series.push_back({label, colour, summary.grid.time, summary.median, summary.low, summary.high, summary.start});
}

void draw(Plot& plot, const properties::Property& property, const features::EnsembleSummary& summary) {
  const logic::Formula formula = logic::parse(property.formula);
  if (summary.curve.empty() || columns(formula) != std::vector{summary.species} || !summary.grid.covers(reach(formula)))
    return;
  if (property.kind == "guard" && property.template_id != "levels") return;
  // Only what is read off the curve itself, in the model's unit, has a place in the picture.
  if (has_term(formula, logic::Term::Kind::measurement) || has_units(formula)) return;
  std::vector<double> times = model::Grid{summary.grid.time - summary.start, summary.curve.size()}.times();
  for (double& time : times) time += summary.start;
  const model::Spline curve = model::Spline::holding(times, summary.curve);
  const logic::Signal signal{.curve = [&](const std::string&) -> const model::Spline& { return curve; }};
  for (Mark mark : marks_of(formula, summary.species, signal)) {
    mark.is_missed = false;
    (property.kind == "guard" ? plot.frames : plot.bands).push_back(mark);
  }
}

Plot response_plot(const model::Model& model, const properties::DoseResponse& response) {
  constexpr std::size_t curve_points = 101;
  // A log scale suits doses that span over a decade, and has no place for a dose of 0.
  const std::vector<double>& doses = response.doses;
  const std::size_t first = doses[0] == 0 && doses.size() > 2 ? 1 : 0;
  Plot plot = empty_plot(model, response.species, "");
  plot.title += fmt::format(": {} against {}", response_name(response), response.parameter);
  plot.time_label = response.parameter;
  plot.is_logarithmic = doses[first] > 0 && doses.back() > 10 * doses[first];
  Series points{"simulated", blue};
  for (std::size_t i = plot.is_logarithmic ? first : 0; i < doses.size(); ++i)
    points.dots.emplace_back(plot.is_logarithmic ? std::log10(doses[i]) : doses[i], response.values[i]);
  points.start = points.dots.front().first;
  points.time = points.dots.back().first;
  if (response.hill && response.hill->is_resolved) {
    Series& fitted = plot.series.emplace_back(
        Series{.label = "Hill curve", .colour = grey, .time = points.time, .start = points.start});
    for (const double share : model::Grid{1, curve_points}.times()) {
      const double place = std::lerp(points.start, points.time, share);
      fitted.line.push_back(features::response_at(*response.hill, plot.is_logarithmic ? std::pow(10, place) : place));
    }
  }
  if (const auto& hill = response.hill) {
    const double place = plot.is_logarithmic ? std::log10(hill->ec50) : hill->ec50;
    plot.series.push_back({.label = "EC50",
                           .colour = red,
                           .time = points.time,
                           .start = points.start,
                           .dots = {{place, std::midpoint(hill->bottom, hill->top)}}});
  }
  plot.series.push_back(std::move(points));
  return plot;
}

std::vector<std::string> legend(const properties::Setup& setup) {
  return {fmt::format(
      "Each property claims a probability of {} or more. Lines are the medians of up to {} samples, and shading "
      "spans them all. A curve must stay "
      "in a solid box and touch a dashed one; thin frames are the guards on its level.",
      setup.probability, features::pilot_samples)};
}

}  // namespace propsynth::report
