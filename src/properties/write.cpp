#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "propsynth/properties/file.hpp"
#include "propsynth/properties/json.hpp"

namespace propsynth::properties {
namespace {

template <class Container>
void put_unless_empty(Json& json, const char* key, const Container& value) {
  if (!value.empty()) json[key] = value;
}

Json spread_json(const sim::Spread& spread) {
  if (const auto* fraction = std::get_if<double>(&spread)) return number(*fraction);
  if (const auto* normal = std::get_if<sim::Normal>(&spread)) return {{"normal", number(normal->deviation)}};
  if (const auto* skewed = std::get_if<sim::LogNormal>(&spread)) return {{"lognormal", number(skewed->deviation)}};
  const Json range{{"low", number(bounds_of(spread)->low)}, {"high", number(bounds_of(spread)->high)}};
  return std::holds_alternative<sim::Range>(spread) ? range : Json{{"loguniform", range}};
}

void put_values(Json& json, const char* key, const sim::Values& values) {
  for (const auto& [id, value] : values) json[key][id] = number(value);
}

/// Of a setup or a condition.
void put_interventions(Json& json, const auto& from) {
  put_values(json, "set", from.set);
  put_unless_empty(json, "follow", from.follow);
  put_values(json, "clamp", from.clamp);
  put_unless_empty(json, "disable", from.disable);
  for (const sim::TimedChange& change : from.at) {
    Json& entry = json["at"].emplace_back(Json{{"time", number(change.time)}});
    if (change.period > 0) entry["every"] = number(change.period);
    entry.update({{"id", change.id}, {change.adds ? "add" : "set", number(change.value)}});
  }
}

Json condition_json(const sim::Condition& condition) {
  Json json{{"name", condition.name.empty() ? sim::nominal_name : condition.name}};
  if (condition.chosen) json["chosen"] = sim::stimulus_names.at(static_cast<std::size_t>(*condition.chosen));
  put_unless_empty(json, "reason", condition.reason);
  put_interventions(json, condition);
  return json;
}

Json identity_json(const model::Identity& identity) {
  Json json{{"id", identity.id}, {"kind", model::kind_names.at(static_cast<std::size_t>(identity.kind))}};
  put_unless_empty(json, "compartment", identity.compartment);
  put_unless_empty(json, "name", identity.name);
  put_unless_empty(json, "annotation", identity.annotation);
  put_unless_empty(json, "structure", identity.structure);
  put_unless_empty(json, "unit", identity.unit);
  if (identity.value && std::isnormal(*identity.value)) json["value"] = rounded(*identity.value, 1);
  return json;
}

Json property_json(const Property& property) {
  Json json{{"id", property.id}};
  put_unless_empty(json, "species", property.species);
  put_unless_empty(json, "condition", property.condition);
  put_unless_empty(json, "kind", property.kind);
  put_unless_empty(json, "template", property.template_id);
  json["formula"] = property.formula;
  put_unless_empty(json, "description", property.description);
  put_unless_empty(json, "shares", property.shares);
  if (property.share_samples) json["share_samples"] = *property.share_samples;
  if (property.time) json["time"] = number(*property.time);
  if (property.points) json["points"] = *property.points;
  for (const Vote& vote : property.votes) {
    json["classifier"].push_back(
        {{"template", vote.shape}, {"votes", vote.votes}, {"confidence", number(vote.confidence)}});
  }
  if (property.evidence) json["evidence"] = *property.evidence;
  put_unless_empty(json, "hash", property.hash);
  if (!property.extra.empty()) json.update(Json::parse(property.extra));
  return json;
}

Json response_json(const DoseResponse& response) {
  Json json{{"species", response.species}, {"parameter", response.parameter}, {"measurement", name(response.measure)}};
  if (const auto& hill = response.hill) {
    json["ec50"] = rounded(hill->ec50, 3);
    json[hill->is_resolved ? "hill" : "hill_at_least"] = rounded(hill->coefficient, 3);
    json["bottom"] = rounded(hill->bottom, 4);
    json["top"] = rounded(hill->top, 4);
  }
  put_unless_empty(json, "why_no_fit", response.why_no_fit);
  for (const double dose : response.doses) json["doses"].push_back(number(dose));
  for (const double value : response.values) json["values"].push_back(number(value));
  return json;
}

Json recipe_json(const Setup& setup) {
  const Recipe& recipe = setup.recipe;
  Json json = Json::object();
  put_unless_empty(json, "species", recipe.species);
  put_unless_empty(json, "kinds", recipe.kinds);
  put_unless_empty(json, "template", recipe.template_id);
  if (recipe.slack > 0) json["slack"] = recipe.slack;
  if (recipe.time_given) json["time_given"] = true;
  if (setup.points && !recipe.analysed.empty()) json["points_given"] = true;
  put_unless_empty(json, "analysed", recipe.analysed);
  if (recipe.late_actions) {
    Json& late = json["after_horizon"] = Json::object();
    put_unless_empty(late, "species", recipe.late_actions->species);
    for (const double time : recipe.late_actions->times) late["times"].push_back(rounded(time, 9));
  }
  if (const auto& counts = recipe.exercise)
    json["exercised"] = {{"noticed", counts->noticed},
                         {"tried", counts->tried},
                         {counts->counts_rules ? "rate_rules" : "reactions", counts->total}};
  return json;
}

}  // namespace

void to_json(Json& json, const ModelReference& model) {
  json = {{"id", model.id}, {"file", model.file}, {"sha256", model.sha256}};
}

void to_json(Json& json, const Setup& setup) {
  const sim::Protocol& population = setup.population;
  if (setup.start > 0) json["start"] = number(setup.start);
  if (setup.time) json["time"] = number(*setup.time);
  if (setup.points) json["points"] = *setup.points;
  json["time_unit"] = setup.time_unit.empty() ? Json() : Json(setup.time_unit);
  json["seed"] = population.seed;
  json["probability"] = setup.probability;
  json["threshold"] = number(setup.threshold);
  if (population.stochastic) json["engine"] = "ssa";
  if (population.molecules) json["molecules"] = number(*population.molecules);
  json["vary"] = number(population.vary);
  json["vary_parameters"] = number(population.vary_parameters);
  for (const auto& [id, spread] : population.spreads) json["spreads"][id] = spread_json(spread);
  put_interventions(json, population);
  if (population.equilibrate) json["equilibrate"] = true;
  put_values(json, "before", population.before);
  for (const sim::Condition& condition : setup.conditions) json["conditions"].push_back(condition_json(condition));
  if (population.rtol) json["rtol"] = *population.rtol;
  if (population.atol) json["atol"] = *population.atol;
  put_unless_empty(json, "varied_parameters", setup.varied_parameters);
}

void to_json(Json& json, const Evidence& evidence) {
  json = {{"verdict", name(evidence.verdict)},
          {"samples", evidence.samples},
          {"satisfied", evidence.satisfied},
          {"log10_bayes_factor", number(std::round(evidence.log10_bayes_factor * 100) / 100)}};
  if (evidence.p_value) json["p_value"] = rounded(*evidence.p_value, 4);
}

void to_json(Json& json, const Measurements& row) {
  json = {{"species", row.species}};
  put_unless_empty(json, "name", row.name);
  put_unless_empty(json, "condition", row.condition);
  put_unless_empty(json, "behaviour", row.behaviour);
  json["time"] = number(row.time);
  for (const logic::Measure measure : logic::tabulated) {
    if (const auto value = row.figures[measure]) json[std::string(name(measure))] = rounded(*value, 12);
  }
}

std::string to_json(const Document& document) {
  Json json{{"format", format},
            {"model", document.model},
            {"setup", document.setup},
            {"properties", Json::array()},
            {"skipped", Json::array()}};
  put_unless_empty(json["model"], "values", document.values_digest);
  put_unless_empty(json["setup"], "synthesis", recipe_json(document.setup));
  for (const Property& property : document.properties) json["properties"].push_back(property_json(property));
  for (const Skipped& skipped : document.skipped) {
    put_unless_empty(json["skipped"].emplace_back(Json{{"species", skipped.species}, {"reason", skipped.reason}}),
                     "condition", skipped.condition);
  }
  put_unless_empty(json, "measurements", document.measurements);
  for (const DoseResponse& response : document.dose_responses)
    json["dose_responses"].push_back(response_json(response));
  for (const model::Identity& identity : document.identities)
    json["quantity_identities"].push_back(identity_json(identity));
  if (!document.extra.empty()) json.update(Json::parse(document.extra));
  return dump(json, {"properties", "skipped", "measurements", "dose_responses", "quantity_identities"});
}

}  // namespace propsynth::properties
