#include <nlohmann/json.hpp>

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
  const auto* range = std::get_if<sim::Range>(&spread);
  if (range == nullptr) return number(std::get<double>(spread));
  return {{"low", number(range->low)}, {"high", number(range->high)}};
}

Json property_json(const Property& property) {
  Json json{{"id", property.id}};
  put_unless_empty(json, "species", property.species);
  put_unless_empty(json, "kind", property.kind);
  put_unless_empty(json, "template", property.template_id);
  json["formula"] = property.formula;
  put_unless_empty(json, "description", property.description);
  if (property.time) json["time"] = number(*property.time);
  if (property.points) json["points"] = *property.points;
  for (const Vote& vote : property.votes) {
    json["classifier"].push_back(
        {{"template", vote.shape}, {"votes", vote.votes}, {"confidence", number(vote.confidence)}});
  }
  if (property.evidence) json["evidence"] = *property.evidence;
  return json;
}

}  // namespace

Json number(double value) {
  const bool whole = std::abs(value) < 1e15 && value == std::floor(value);
  return whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

std::string dump(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

void to_json(Json& json, const ModelReference& model) {
  json = {{"id", model.id}, {"file", model.file}, {"sha256", model.sha256}};
}

void to_json(Json& json, const Setup& setup) {
  const sim::Setup& population = setup.population;
  if (setup.time) json["time"] = number(*setup.time);
  json["points"] = setup.points;
  json["time_unit"] = setup.time_unit.empty() ? Json() : Json(setup.time_unit);
  json["seed"] = population.seed;
  json["probability"] = setup.probability;
  json["threshold"] = number(setup.threshold);
  json["vary"] = number(population.vary);
  json["vary_parameters"] = number(population.vary_parameters);
  for (const auto& [id, spread] : population.spreads) json["spreads"][id] = spread_json(spread);
  for (const auto& [id, value] : population.set) json["set"][id] = number(value);
  if (population.rtol) json["rtol"] = *population.rtol;
  if (population.atol) json["atol"] = *population.atol;
  put_unless_empty(json, "varied_parameters", setup.varied_parameters);
}

void to_json(Json& json, const Evidence& evidence) {
  json = {{"verdict", name(evidence.verdict)},
          {"samples", evidence.samples},
          {"satisfied", evidence.satisfied},
          {"log10_bayes_factor", number(std::round(evidence.log10_bayes_factor * 100) / 100)}};
}

std::string to_json(const Document& document) {
  Json json{{"format", format},
            {"model", document.model},
            {"setup", document.setup},
            {"properties", Json::array()},
            {"skipped", Json::array()}};
  for (const Property& property : document.properties) json["properties"].push_back(property_json(property));
  for (const Skipped& skipped : document.skipped) {
    json["skipped"].push_back({{"species", skipped.species}, {"reason", skipped.reason}});
  }
  return dump(json);
}

}  // namespace propsynth::properties
