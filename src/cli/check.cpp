#include "propsynth/analysis/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "commands.hpp"
#include "job.hpp"
#include "output.hpp"
#include "propsynth/analysis/scope.hpp"
#include "propsynth/error.hpp"
#include "propsynth/properties/file.hpp"
#include "propsynth/report/check_report.hpp"
#include "propsynth/report/text.hpp"

namespace propsynth::cli {
namespace {

properties::Document read_properties(const CheckCommand& command) {
  properties::Document stored = command.properties ? properties::read(*command.properties) : properties::Document{};
  std::ranges::move(analysis::from_formulas(command.formulas), std::back_inserter(stored.properties));
  if (!stored.properties.empty()) return stored;
  throw InputError(command.properties ? command.properties->string() + ": nothing to check: it has no properties"
                                      : "nothing to check: give a properties file or --formula");
}

}  // namespace

Status execute(const CheckCommand& command) {
  const Options& given = command.options;
  const Console console(given.quiet);
  Output output(given.output, {given.model, given.sedml, command.properties});
  properties::Document stored = read_properties(command);
  if (!stored.unknown_fields.empty()) {
    console.warn(fmt::format("{}: ignoring unknown fields: {}", command.properties->string(),
                             fmt::join(stored.unknown_fields, ", ")));
  }
  const Job job(given, console, stored.setup);

  properties::Document document = job.document();
  document.properties = std::move(stored.properties);
  if (!given.species.empty()) analysis::keep_about(document.properties, job.columns());
  if (document.properties.empty()) throw InputError("nothing to check: no property reads what --species selects");
  analysis::require_quantities(job.model(), document.properties);
  const analysis::Check check = analysis::check(
      job.engine(), document,
      {.time = given.time ? document.setup.time : std::nullopt, .points = given.points, .samples = command.samples});
  output.write(report::check_json(check));
  output.commit();

  console.warn(check.warnings);
  console.warn(report::census_warnings(check.census));
  if (check.horizon_chosen) console.chosen({*check.setup.time, check.setup.points}, check.setup.time_unit);
  if (job.engine().varied().empty()) console.note(nothing_varies);
  console.summary(report::check_summary(check, console.colour()));
  return check.all_hold() ? Status::done : Status::not_all_hold;
}

}  // namespace propsynth::cli
