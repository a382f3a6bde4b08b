#include <nlohmann/json.hpp>

#include "propsynth/properties/file.hpp"
#include "propsynth/properties/json.hpp"
#include "propsynth/report/check_report.hpp"

namespace propsynth::report {

using properties::Json;

std::string check_json(const analysis::Check& check) {
  const smc::Census& census = check.census;
  Json json{{"format", properties::format},
            {"model", check.model},
            {"setup", check.setup},
            {"ensemble", {{"samples", census.samples}, {"failed", census.failed}, {"redrawn", census.redrawn}}},
            {"results", Json::array()}};
  for (const analysis::Result& result : check.results) {
    Json entry{{"id", result.id}, {"formula", result.formula}};
    if (result.grid.time != check.setup.time) entry["time"] = properties::number(result.grid.time);
    if (result.grid.points != check.setup.points) entry["points"] = result.grid.points;
    entry.update(result.evidence);
    json["results"].push_back(std::move(entry));
  }
  return properties::dump(json);
}

}  // namespace propsynth::report
