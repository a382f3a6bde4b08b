#include "propsynth/report/table.hpp"

#include <fmt/format.h>

#include "propsynth/io/table.hpp"
#include "propsynth/model/select.hpp"
#include "propsynth/report/check_report.hpp"
#include "propsynth/report/text.hpp"

namespace propsynth::report {

std::string measurement_table(std::span<const features::EnsembleSummary> summaries) {
  const auto cell = [](std::optional<double> value) { return value ? fmt::to_string(*value) : ""; };
  std::string text = "species,name,condition,measurement,value,low,high,start,end\n";
  for (const features::EnsembleSummary& summary : summaries) {
    std::string subject =
        io::csv_line(std::array{printable(summary.species), printable(summary.name), summary.condition});
    subject.pop_back();
    for (const logic::Measure measure : logic::tabulated) {
      text +=
          fmt::format("{},{},{},{},{},{},{}\n", subject, name(measure), cell(summary.figures[measure]),
                      cell(summary.least[measure]), cell(summary.greatest[measure]), summary.start, summary.grid.time);
    }
  }
  return text;
}

std::string check_table(const CheckReport& findings) {
  const model::Model& model = *findings.checked.model;
  std::vector<features::EnsembleSummary> all;
  for (const auto& [condition, engine] : findings.checked.arms) {
    std::vector<features::Probe> probes;
    std::set<std::string> known;
    for (const analysis::Result& result : findings.check.results) {
      if (result.property.condition != condition && measurements_elsewhere(result.formula).empty()) continue;
      for (const std::string& column : columns(result.formula)) {
        if (find_observable(model, column) && known.insert(column).second)
          probes.push_back(features::probe_from(findings.check.setup.start, column, result.horizon.grid()));
      }
    }
    for (features::EnsembleSummary& summary : survey(*engine, probes)) {
      summary.condition = condition;
      summary.name = display_name(model, summary.species);
      all.push_back(std::move(summary));
    }
  }
  return measurement_table(all);
}

}  // namespace propsynth::report
