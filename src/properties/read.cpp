#include <fmt/ranges.h>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <functional>
#include <set>

#include "propsynth/error_context.hpp"
#include "propsynth/io/files.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/properties/conditions.hpp"
#include "propsynth/properties/field.hpp"
#include "propsynth/properties/file.hpp"

namespace propsynth::properties {
namespace {

constexpr std::size_t most_megabytes = 64;

std::string optional_text(const Field& parent, const std::string& key) {
  const std::optional<Field> field = parent.find(key);
  return field ? field->text() : "";
}

/// Reads each element of an array that may be missing.
template <class Read>
auto list(const Field& parent, const std::string& key, Read read) {
  std::vector<std::invoke_result_t<Read, Field>> result;
  if (const auto array = parent.find(key)) {
    for (const Field& element : array->elements()) result.push_back(std::invoke(read, element));
  }
  return result;
}

/// Leaves `target` alone if the member is missing.
template <class Target>
void read_number(const Field& parent, const std::string& key, const limits::Limit& limit, Target& target) {
  if (const auto field = parent.find(key)) target = static_cast<Target>(field->number(limit));
}

sim::Range read_range(const Field& field, const limits::Limit& limit) {
  const sim::Range range{field.at("low").number(limit), field.at("high").number(limit)};
  if (range.low > range.high) field.fail("low is above high");
  return range;
}

sim::Spread read_spread(const Field& field) {
  if (!field.is_object()) return field.number(limits::spread);
  if (const auto deviation = field.find("lognormal")) return sim::LogNormal{deviation->number(limits::deviation)};
  if (const auto deviation = field.find("normal")) return sim::Normal{deviation->number(limits::share_deviation)};
  if (const auto range = field.find("loguniform")) return sim::LogUniform{read_range(*range, limits::positive)};
  return read_range(field, limits::finite);
}

/// The enumerator that has a name.
template <class Enum>
Enum read_choice(const Field& field, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, field.text());
  if (found == names.end()) field.fail(fmt::format("expected one of {}", fmt::join(names, ", ")));
  return static_cast<Enum>(found - names.begin());
}

std::string read_kind(const Field& field) { return std::string(kinds.at(read_choice<std::size_t>(field, kinds))); }

Recipe read_recipe(const Field& field) {
  field.allow_only({"species", "kinds", "template", "slack", "time_given", "points_given", "analysed", "after_horizon",
                    "exercised"});
  Recipe recipe{.species = list(field, "species", &Field::text),
                .kinds = list(field, "kinds", read_kind),
                .template_id = optional_text(field, "template"),
                .analysed = list(field, "analysed", &Field::text)};
  read_number(field, "slack", limits::spread, recipe.slack);
  if (const auto given = field.find("time_given")) recipe.time_given = given->flag();
  if (const auto late = field.find("after_horizon")) {
    late->allow_only({"species", "times"});
    const auto read_time = [](const Field& time) { return time.number(limits::positive); };
    recipe.late_actions = {{std::from_range, list(*late, "species", &Field::text)},
                           {std::from_range, list(*late, "times", read_time)}};
  }
  if (const auto counts = field.find("exercised")) {
    const std::optional<Field> rules = counts->find("rate_rules");
    recipe.exercise = {counts->at("noticed").count(), counts->at("tried").count(),
                       (rules ? *rules : counts->at("reactions")).count(), rules.has_value()};
  }
  return recipe;
}

sim::Values read_values(const Field& parent, const std::string& key) {
  sim::Values values;
  if (const auto object = parent.find(key)) {
    for (const auto& [id, value] : object->members()) values[id] = value.number(limits::finite);
  }
  return values;
}

std::set<std::string> read_disabled(const Field& parent) {
  const std::vector<std::string> ids = list(parent, "disable", &Field::text);
  return {ids.begin(), ids.end()};
}

sim::TimedChange read_timed_change(const Field& field) {
  field.allow_only({"time", "every", "id", "set", "add"});
  const std::optional<Field> added = field.find("add");
  if (added && field.find("set")) field.fail(R"(it has both "set" and "add")");
  sim::TimedChange change{.time = field.at("time").number(limits::moment),
                          .id = field.at("id").text(),
                          .value = (added ? *added : field.at("set")).number(limits::finite),
                          .adds = added.has_value()};
  read_number(field, "every", limits::positive, change.period);
  return change;
}

sim::Condition read_condition(const Field& field) {
  field.allow_only({"name", "set", "clamp", "disable", "follow", "at", "chosen", "reason"});
  const std::string name = field.at("name").text();
  in_context(field.at("name").place(), [&] { require_condition_name(name); });
  sim::Condition condition{name, read_values(field, "set"), read_values(field, "clamp"), read_disabled(field)};
  if (const auto links = field.find("follow")) {
    for (const auto& [id, source] : links->members()) {
      if (condition.gives_value(id)) source.fail("the condition also sets or clamps it");
      condition.follow[id] = source.text();
    }
  }
  condition.at = list(field, "at", read_timed_change);
  if (const auto chosen = field.find("chosen"))
    condition.chosen = read_choice<sim::Stimulus>(*chosen, sim::stimulus_names);
  condition.reason = optional_text(field, "reason");
  return condition;
}

std::vector<sim::Condition> read_stored_conditions(const Field& setup) {
  std::vector<sim::Condition> conditions = list(setup, "conditions", read_condition);
  if (conditions.size() > most_conditions)
    setup.at("conditions").fail(fmt::format("there are more than {}", most_conditions));
  for (const sim::Condition& condition : conditions) {
    if (std::ranges::count(conditions, condition.name, &sim::Condition::name) > 1)
      setup.at("conditions").fail(fmt::format("two are called {}", condition.name));
  }
  if (!has_chosen(conditions)) return conditions;
  // Without that arm, the properties of the model as it stands would go unchecked.
  if (conditions[0] != sim::Condition{std::string(sim::nominal_name)})
    setup.at("conditions")
        .fail(fmt::format(R"(with chosen conditions, the first must be {{"name": "{}"}})", sim::nominal_name));
  conditions[0].name.clear();
  return conditions;
}

Setup read_setup(const Field& field) {
  // A misspelt setting would silently check something else.
  field.allow_only({"time",        "points",    "time_unit",   "seed",
                    "probability", "threshold", "vary",        "vary_parameters",
                    "engine",      "molecules", "spreads",     "set",
                    "clamp",       "disable",   "equilibrate", "before",
                    "conditions",  "rtol",      "atol",        "varied_parameters",
                    "synthesis",   "start",     "at"});
  Setup setup{.time_unit = optional_text(field, "time_unit"),
              .varied_parameters = list(field, "varied_parameters", &Field::text)};
  sim::Protocol& population = setup.population;
  read_number(field, "time", limits::positive, setup.time);
  read_number(field, "start", limits::positive, setup.start);
  if (setup.start > 0 && !(setup.start < setup.time.value_or(0))) field.at("start").fail("it needs a later time");
  read_number(field, "points", limits::points, setup.points);
  read_number(field, "probability", limits::probability, setup.probability);
  read_number(field, "threshold", limits::threshold, setup.threshold);
  read_number(field, "vary", limits::spread, population.vary);
  read_number(field, "vary_parameters", limits::spread, population.vary_parameters);
  read_number(field, "rtol", limits::relative_tolerance, population.rtol);
  if (const auto engine = field.find("engine")) {
    population.stochastic = engine->text() == "ssa";
    if (!population.stochastic && engine->text() != "ode") engine->fail("expected ode or ssa");
  }
  read_number(field, "molecules", limits::positive, population.molecules);
  read_number(field, "atol", limits::positive, population.atol);
  if (const auto seed = field.find("seed")) population.seed = seed->count();
  if (const auto spreads = field.find("spreads")) {
    for (const auto& [id, spread] : spreads->members()) population.spreads[id] = read_spread(spread);
  }
  population.set = read_values(field, "set");
  population.clamp = read_values(field, "clamp");
  population.disable = read_disabled(field);
  population.at = list(field, "at", read_timed_change);
  population.before = read_values(field, "before");
  if (const auto equilibrate = field.find("equilibrate")) population.equilibrate = equilibrate->flag();
  if (!population.equilibrate && !population.before.empty()) field.at("before").fail(R"(it needs "equilibrate": true)");
  setup.conditions = read_stored_conditions(field);
  if (const auto recipe = field.find("synthesis")) setup.recipe = read_recipe(*recipe);
  return setup;
}

Verdict read_verdict(const Field& field) {
  for (const Verdict verdict : {Verdict::holds, Verdict::violated, Verdict::undecided}) {
    if (field.text() == name(verdict)) return verdict;
  }
  field.fail("expected holds, violated or undecided");
}

Evidence read_evidence(const Field& field) {
  return {.verdict = read_verdict(field.at("verdict")),
          .samples = field.at("samples").count(),
          .satisfied = field.at("satisfied").count(),
          .log10_bayes_factor = field.at("log10_bayes_factor").number(limits::finite)};
}

Vote read_vote(const Field& field) {
  return {.shape = field.at("template").text(),
          .votes = static_cast<int>(field.at("votes").count()),
          .confidence = field.at("confidence").number(limits::finite)};
}

std::string read_formula(const Field& field) {
  std::string text = field.text();
  in_context(field.place(), [&] { logic::parse(text); });
  return text;
}

/// Returns them too, so that they can be written back.
std::string note_unknown(const Field& field, std::vector<std::string>& places,
                         std::initializer_list<std::string_view> known) {
  for (const Field& other : field.members_other_than(known)) {
    if (other.place() != "$schema") places.push_back(other.place());
  }
  return field.json_other_than(known);
}

Property read_property(const Field& field, std::vector<std::string>& unknown_fields) {
  Property property{
      .id = field.at("id").text(),
      .species = list(field, "species", &Field::text),
      .kind = optional_text(field, "kind"),
      .template_id = optional_text(field, "template"),
      .formula = read_formula(field.at("formula")),
      .description = optional_text(field, "description"),
      .votes = list(field, "classifier", read_vote),
      .hash = optional_text(field, "hash"),
      .extra = note_unknown(field, unknown_fields,
                            {"id", "species", "kind", "template", "formula", "description", "time", "points",
                             "classifier", "evidence", "hash", "condition", "shares", "share_samples"}),
      .condition = optional_text(field, "condition"),
      .shares = list(field, "shares", [](const Field& share) { return share.number(limits::spread); })};
  read_number(field, "time", limits::positive, property.time);
  read_number(field, "points", limits::points, property.points);
  read_number(field, "share_samples", limits::points, property.share_samples);
  if (const auto evidence = field.find("evidence")) property.evidence = read_evidence(*evidence);
  return property;
}

Skipped read_skipped(const Field& field) {
  return {field.at("species").text(), field.at("reason").text(), optional_text(field, "condition")};
}

Measurements read_measurements(const Field& field) {
  Measurements row{field.at("species").text(), optional_text(field, "name"), optional_text(field, "condition"),
                   optional_text(field, "behaviour"), field.at("time").number(limits::positive)};
  for (const logic::Measure measure : logic::tabulated)
    read_number(field, std::string(name(measure)), limits::finite, row.figures[measure]);
  return row;
}

/// In a file from before synthesis wrote measurements, a field of that name is the user's own.
bool has_measurements(const Field& root) {
  const std::optional<Field> rows = root.find("measurements");
  return rows && rows->is_array() && std::ranges::any_of(rows->elements(), [](const Field& row) {
           return row.is_object() && row.find("species") && row.find("time") && row.find("initial") && row.find("max");
         });
}

model::Identity read_identity(const Field& field) {
  model::Identity identity{field.at("id").text(),
                           read_choice<model::Kind>(field.at("kind"), model::kind_names),
                           optional_text(field, "compartment"),
                           optional_text(field, "name"),
                           optional_text(field, "annotation"),
                           optional_text(field, "structure"),
                           optional_text(field, "unit")};
  read_number(field, "value", limits::finite, identity.value);
  return identity;
}

/// Before claims were about the whole curve, synthesis chose `points` and did not write `after_horizon`. Those points
/// belong to the properties that it synthesized. A jump process was read at every jump even then.
void migrate_chosen_points(const Field& recipe, Document& document) {
  const std::optional<Field> given = recipe.find("points_given");
  const std::optional<std::size_t> chosen = document.setup.points;
  const bool is_stochastic = document.setup.population.stochastic;
  if (!chosen || document.setup.recipe.late_actions || (given && given->flag() && !is_stochastic)) return;
  document.setup.points.reset();
  for (Property& property : document.properties) {
    if (property.hash.empty()) continue;
    const bool is_sampled = is_generated(property) && !is_stochastic;
    property.points = is_sampled ? property.points.value_or(*chosen) : std::optional<std::size_t>();
  }
}

Document read_document(const Field& root) {
  const std::optional<Field> version = root.find("format");
  if (!version) root.fail(fmt::format(R"(not a properties file: it lacks "format": "{}")", format));
  if (version->text() != format) {
    version->fail(fmt::format(R"(unknown format "{:.60}"; this version reads "{}")", version->text(), format));
  }
  if (root.find("results")) root.fail("this is the output of a check, not a properties file");

  Document document{.skipped = list(root, "skipped", read_skipped)};
  if (has_measurements(root)) {
    document.measurements = list(root, "measurements", read_measurements);
    document.extra = note_unknown(
        root, document.unknown_fields,
        {"format", "model", "setup", "properties", "skipped", "measurements", "dose_responses", "quantity_identities"});
  } else {
    document.extra = note_unknown(root, document.unknown_fields,
                                  {"format", "model", "setup", "properties", "skipped", "quantity_identities"});
  }
  document.identities = list(root, "quantity_identities", read_identity);
  if (const auto model = root.find("model")) {
    document.model = {optional_text(*model, "id"), optional_text(*model, "file"), optional_text(*model, "sha256")};
    document.values_digest = optional_text(*model, "values");
  }
  if (const auto setup = root.find("setup")) document.setup = read_setup(*setup);
  std::set<std::string> ids;
  for (const Field& field : root.at("properties").elements()) {
    const std::string& id = document.properties.emplace_back(read_property(field, document.unknown_fields)).id;
    std::string& condition = document.properties.back().condition;
    if (condition == sim::nominal_name && has_chosen(document.setup.conditions)) condition.clear();
    if (!condition.empty() && !std::ranges::contains(document.setup.conditions, condition, &sim::Condition::name))
      field.at("condition").fail(fmt::format("the setup has no condition \"{:.60}\"", condition));
    if (!ids.insert(id).second) field.fail(fmt::format("an earlier property also has the id \"{}\"", id));
  }
  if (const auto setup = root.find("setup"); setup && setup->find("synthesis"))
    migrate_chosen_points(setup->at("synthesis"), document);
  return document;
}

}  // namespace

Document from_json(std::string_view text, const std::string& source) {
  return in_context(source, [&] { return read_document(Field::parse(text)); });
}

Document read(const std::filesystem::path& file) {
  const std::string text = io::read_text(file, most_megabytes);
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  // No formula starts with a bracket.
  const bool is_json = boost::iequals(file.extension().string(), ".json") ||
                       (start != std::string::npos && (text[start] == '{' || text[start] == '['));
  Document document = is_json ? from_json(text, file.string()) : from_lines(text, file.string());
  document.source = file.string();
  return document;
}

}  // namespace propsynth::properties
