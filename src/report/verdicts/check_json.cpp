#include <cmath>
#include <nlohmann/json.hpp>

#include "edits.hpp"
#include "failures.hpp"
#include "propsynth/properties/file.hpp"
#include "propsynth/properties/json.hpp"
#include "propsynth/report/check_report.hpp"
#include "report/phrases.hpp"

namespace propsynth::report {
namespace {

using properties::Json;
using properties::rounded;

Json result_json(const CheckReport& findings, const analysis::Result& result) {
  const properties::Setup& setup = findings.check.setup;
  Json json{{"id", result.id}, {"formula", result.property.formula}};
  if (!result.property.condition.empty()) json["condition"] = result.property.condition;
  const auto [time, points] = result.horizon;
  if (time != setup.time) json["time"] = properties::number(time);
  if (points && points != setup.points) json["points"] = *points;
  json.update(result.evidence);
  if (result.evidence.samples > 0) {
    json["probability"] = rounded(result.estimate.mean, 5);
    json["interval"] = {rounded(result.estimate.low, 5), rounded(result.estimate.high, 5)};
    json["margin"] = rounded(result.margin.value_or(NAN), 3);
  }
  for (const auto& [term, value] : result.measurements) json["measurements"][term] = rounded(value, 5);
  if (!result.message.empty()) json["message"] = result.message;
  if (result.counterexample) {
    json["counterexample"] = {{"sample", *result.counterexample}};
    if (can_replay(findings, result)) json["counterexample"]["command"] = findings.replay(result);
    if (!result.origin.empty()) json["counterexample"]["trace"] = result.origin;
  }
  return json;
}

Json test_json(const smc::Settings& test) {
  using smc::Method;
  Json json{{"method", smc::method_names.at(static_cast<std::size_t>(test.method))},
            {"prior", {test.prior.a, test.prior.b}},
            {"confidence", test.confidence}};
  if (test.method == Method::sprt || test.method == Method::fixed)
    json.update({{"alpha", test.alpha}, {"beta", test.beta}});
  if (test.indifference) json["indifference"] = *test.indifference;
  if (test.method == Method::cost) json["cost_ratio"] = test.cost_ratio;
  if (test.method >= Method::interval) json["width"] = test.width;
  return json;
}

Json change_json(const analysis::Change& change) {
  Json json{{"species", change.species}};
  if (!change.name.empty()) json["name"] = change.name;
  if (!change.condition.empty()) json["condition"] = change.condition;
  json["status"] = name(change.status);
  json["size"] = rounded(change.size, 3);
  if (!change.description.empty()) json["description"] = change.description;
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  json["shape"] = {{"old", or_null(change.shape_before)}, {"new", or_null(change.shape_after)}};
  for (const analysis::Difference& difference : change.differences)
    json[difference.trait] = {{"old", rounded(difference.before, 4)}, {"new", rounded(difference.after, 4)}};
  return json;
}

Json edit_json(const analysis::Edit& edit) {
  const auto side = [](const std::string& text) {
    return text.empty() ? Json() : number_in(text).transform(properties::number).value_or(text);
  };
  return {{"id", edit.id},
          {"kind", edit.kind},
          {"old", side(edit.before)},
          {"new", side(edit.after)},
          {"explains", edit.explains ? properties::number(std::round(*edit.explains * 1000) / 1000) : Json()},
          {"has_effect", edit.explains ? Json(edit.has_effect) : Json()}};
}

}  // namespace

std::string check_json(const CheckReport& findings) {
  const analysis::Check& check = findings.check;
  const smc::SampleCounts& counts = check.counts;
  Json json{{"format", properties::format},
            {"model", check.model},
            {"setup", check.setup},
            {"ensemble", {{"samples", counts.samples}, {"failed", counts.failed}, {"redrawn", counts.redrawn}}}};
  json["test"] = test_json(check.test);
  if (const auto [behaviour, shift, text] = headline(findings); !text.empty())
    json["headline"] = {{"behaviour", behaviour}, {"shift", rounded(shift.value_or(NAN), 3)}, {"text", text}};
  if (const analysis::Calibration* calibration = findings.calibration) {
    for (const analysis::Finding& finding : calibration->findings)
      json["parameters"][finding.unknown.id] = properties::number(finding.value);
    for (const auto& [unknown, value, range] : calibration->findings)
      json["ranges"][unknown.id] = range ? Json{range->low, range->high} : Json();
    for (const auto& [id, value] : calibration->fixed) json["fixed"][id] = properties::number(value);
    const auto [evaluations, starts, accepted, was_stopped] = calibration->effort;
    json["search"] = {{"evaluations", evaluations}, {"starts", starts}, {"accepted", accepted}};
  }
  if (!findings.changes.empty()) json["edits"] = Json::array();
  for (const analysis::Edit& edit : findings.edits) json["edits"].push_back(edit_json(edit));
  if (!findings.changes.empty() || !check.renamed.empty()) json["renamed"] = check.renamed;
  for (const analysis::Change& change : findings.changes) json["changes"].push_back(change_json(change));
  for (const analysis::Result& result : check.results) json["results"].push_back(result_json(findings, result));
  for (const analysis::Shift& shift : check.shifts) json["measurements"].push_back(shift.after);
  return properties::dump(json, {"measurements", "edits"});
}

}  // namespace propsynth::report
