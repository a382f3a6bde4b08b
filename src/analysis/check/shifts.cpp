#include "analysis/differences.hpp"
#include "propsynth/analysis/check.hpp"

namespace propsynth::analysis {

void compare_figures(const sim::Arms& arms, const properties::Document& document, Check& check) {
  std::set<std::pair<std::string_view, std::string_view>> tested;
  for (const Result& result : check.results) {
    if (result.evidence.samples == 0) continue;
    for (const std::string& species : result.property.species) tested.emplace(species, result.property.condition);
  }
  for (const auto& [condition, engine] : arms) {
    const sim::EngineTraits& traits = engine->traits();
    check.is_noisy |= traits.may_be_noisy();
    std::vector<const properties::Measurements*> rows;
    std::vector<features::Probe> probes;
    for (const properties::Measurements& row : document.measurements) {
      if (!applies(row.condition, condition, check.setup) || !tested.contains({row.species, condition})) continue;
      if (row.time <= document.setup.start ||
          !traits.recorded.value_or(sim::EngineTraits::Recorded{}).reaches(row.time))
        continue;
      rows.push_back(&row);
      const model::Grid grid{row.time, document.setup.points.value_or(model::Grid{}.points)};
      probes.push_back(features::probe_from(document.setup.start, row.species, grid));
    }
    const std::vector<features::EnsembleSummary> summaries = survey(*engine, probes);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      Shift& shift = check.shifts.emplace_back(*rows[i], *rows[i]);
      shift.after.behaviour.clear();
      shift.after.condition = condition;
      shift.after.figures = summaries[i].measurements().figures;
      shift.differences = differences(shift.before.figures.since(document.setup.start),
                                      shift.after.figures.since(document.setup.start));
      shift.description = describe(shift.differences, check.setup.time_unit);
    }
  }
}

double Shift::growth() const {
  const double old = before.figures.magnitude();
  const double now = after.figures.magnitude();
  return after.figures.empty() || now == old ? 1 : now / old;
}

std::string loss_of(const properties::Property& property) {
  const std::string subject = property.species.empty() ? "" : property.species[0] + ' ';
  if (subject.empty() || !property.description.starts_with(subject)) return "no longer satisfies " + property.id;
  return "no longer " + property.description.substr(subject.size());
}

}  // namespace propsynth::analysis
