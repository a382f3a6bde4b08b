#include "propsynth/analysis/diff.hpp"

#include "publisher.hpp"
#include "synthesis.hpp"

namespace propsynth::cli {

Status execute(const DiffCommand& command) {
  const Options& given = command.options;
  const Console console(given.quiet);
  Publisher publisher(given, command.reports, {command.revised, command.synthesis.classifier});
  const properties::Recipe recipe = recipe_for(given, command.synthesis);
  synth::Options options = start_synthesis(recipe, command.synthesis, console);

  Options for_new = given;
  for_new.model = command.revised.value();
  for_new.set.clear();
  for_new.spreads.clear();
  for (const auto& [id, value] : given.set) for_new.set[analysis::renamed(id, command.renames)] = value;
  for (const auto& [id, spread] : given.spreads) for_new.spreads[analysis::renamed(id, command.renames)] = spread;
  const Job before(load_model(given.model, given, console), given);
  const Job after(load_model(for_new.model, for_new, console), for_new);

  const properties::Document document = aim_synthesis(options, recipe, before, given, console);
  analysis::Diff diff = analysis::diff({before.model(), before.engine(), document},
                                       {after.model(), after.engine(), after.document()}, options, command.renames);
  diff.check.horizon_chosen = !options.grid.time;
  return publisher.publish(diff.check, diff.changes, for_new.model, console);
}

}  // namespace propsynth::cli
