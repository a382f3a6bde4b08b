#include <fmt/ranges.h>

#include <algorithm>

#include "propsynth/analysis/scope.hpp"
#include "propsynth/properties/file.hpp"
#include "propsynth/report/text.hpp"
#include "publisher.hpp"
#include "synthesis.hpp"

namespace propsynth::cli {
namespace {

using properties::Document;

Document read_properties(const CheckCommand& command, const Console& console) {
  if (!command.properties) return {};
  Document stored = load_properties(*command.properties, console);
  const std::string file = command.properties->string();
  if (stored.properties.empty() && command.formulas.empty())
    throw InputError(file + ": nothing to check: it has no properties");
  if (command.update && stored.is_plain_text)
    throw InputError(file + ": --update needs a properties file, and this is a list of formulas");
  return stored;
}

void validate(const CheckCommand& command) {
  if (!command.properties && command.formulas.empty())
    throw InputError("nothing to check: give a properties file or --formula");
  if (command.update &&
      (!command.formulas.empty() || command.options.time || command.options.points || command.test.fixed_samples ||
       !command.options.traces.empty() || command.options.has_conditions()))
    throw InputError(
        "--update works on a properties file as it stands, so it cannot go with --formula, --time, --points, "
        "--samples, --traces or conditions");
  if (command.update && command.options.changes_setup() && (!command.options.species.empty() || !command.kinds.empty()))
    throw InputError("--update would store the new setup for all properties, so it cannot go with --species or --kind");
  if (!command.update && (command.synthesis.classifier || !command.synthesis.template_folders.empty()))
    throw InputError("--templates and --classifier have no use without --update");
}

/// A misspelt condition would otherwise pass by checking nothing.
void require_properties_for(const sim::Arms& arms, const Document& stored) {
  for (const sim::Arm& arm : arms) {
    const auto applies = [&](const properties::Property& property) { return property.applies_under(arm.condition); };
    if (!std::ranges::contains(stored.setup.conditions, arm.condition, &sim::Condition::name) &&
        std::ranges::none_of(stored.properties, applies))
      throw InputError(fmt::format("nothing to check under the condition {}: no property is about it", arm.condition));
  }
}

/// `columns` is what --species selects, if it was given.
analysis::Check run_check(const CheckCommand& command, const Job& job, Document document,
                          std::span<const std::string> columns) {
  const Options& given = command.options;
  if (!given.species.empty()) analysis::keep_about(document.properties, columns);
  if (!command.kinds.empty()) analysis::keep_kinds(document.properties, command.kinds);
  if (document.properties.empty()) throw InputError("nothing to check: no property is left by --species and --kind");
  document.model = job.document().model;
  return analysis::check(job.arms(), document,
                         {.time = given.time ? document.setup.time : std::nullopt,
                          .points = given.points,
                          .test = command.test,
                          .absence = analysis::absence_from(job.model())});
}

std::vector<std::string> untraced_conditions(const Document& stored, const sim::Arms& arms) {
  std::vector<std::string> warnings;
  for (const sim::Condition& condition : stored.setup.conditions) {
    if (!std::ranges::contains(arms, condition.name, &sim::Arm::condition))
      warnings.push_back(
          fmt::format("no trace is of the condition {}, so nothing is checked under it", condition.name));
  }
  return warnings;
}

}  // namespace

Status execute(const CheckCommand& command) {
  const Options& given = command.options;
  const Console console(given.quiet);
  Publisher publisher(given, command.reports, command.synthesis.inputs({command.properties}));
  validate(command);
  const std::vector<properties::Property> formulas = analysis::from_formulas(command.formulas);
  if (command.update && command.properties) publisher.outputs().watch(*command.properties);
  Document document = read_properties(command, console);

  model::Traces source = load_source(given, console);
  const model::Model& model = source.model;
  publisher.outputs().spare(model.other_files);
  analysis::rename(document, command.renames, model);
  const analysis::TimeChange time =
      source.runs.empty() ? analysis::adopt_time_unit(document, model) : analysis::TimeChange{};
  analysis::require_quantities(model, formulas);
  document.properties.insert(document.properties.end(), formulas.begin(), formulas.end());
  const std::vector<std::string> columns =
      given.species.empty() ? std::vector<std::string>() : select_species(model, given, console);
  const Job job(std::move(source), given, console, document.setup);
  require_properties_for(job.arms(), document);
  std::vector<std::string> warnings =
      given.traces.empty() ? std::vector<std::string>() : untraced_conditions(document, job.arms());
  if (!time.warning.empty()) warnings.push_back(time.warning);
  if (command.update && job.document().setup.conditions != document.setup.conditions)
    throw InputError("--update would lose the stored conditions' values, which --set or --clamp replaces");
  document.setup = job.document().setup;

  analysis::Check check = run_check(command, job, document, columns);
  std::string changes;
  if (const auto& file = command.properties; file && command.update) {
    const analysis::Update update = analysis::update(document, check, job.model(), job.arms(), [&] {
      return start_synthesis(document.setup.recipe, command.synthesis, console);
    });
    const bool is_restated = !command.renames.empty() || time.factor != 1 || given.changes_setup();
    document.model = job.document().model;
    if (!update.empty() || is_restated) publisher.outputs().rewrite(*file).write(properties::to_json(document));
    if (!update.empty()) check = run_check(command, job, document, columns);
    changes = report::update_summary(update, file->string(), is_restated, document.setup.time_unit);
  }
  check.warnings.insert(check.warnings.end(), warnings.begin(), warnings.end());
  if (job.nothing_varies()) console.note(report::nothing_varies);
  const Status status =
      publisher.publish({.check = check, .checked = {&job.model(), job.arms()}}, given.model, console);
  console.summary(changes);
  return status;
}

}  // namespace propsynth::cli
