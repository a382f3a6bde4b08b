#include "propsynth/analysis/diff.hpp"

#include "publisher.hpp"
#include "synthesis.hpp"

namespace propsynth::cli {
Status execute(const DiffCommand& command) {
  const Options& given = command.options;
  const Console console(given.quiet);
  if (!command.revised && command.old_side == command.new_side)
    throw InputError("nothing to compare: give a second model, or a change such as --set-new ID=VALUE");
  Publisher publisher(given, command.reports, command.synthesis.inputs({command.revised}));
  const properties::Recipe recipe = recipe_for(given, command.synthesis);
  synth::Options options = start_synthesis(recipe, command.synthesis, console);

  const model::Model old_model = load_model(given.model, given, console);
  model::Model new_model = command.revised ? load_model(*command.revised, given, console) : old_model;
  publisher.outputs().spare(old_model.other_files);
  publisher.outputs().spare(new_model.other_files);

  // The shared options reach both sides as a stored setup would, so what is asked of one side alone wins.
  properties::Setup shared = given.applied_to({}, old_model);
  const Job before({old_model}, {.time = given.time, .interventions = command.old_side, .seed = given.seed}, console,
                   shared);
  shared.population.molecules = before.document().setup.population.molecules;
  analysis::rename(shared, command.renames);
  const Job after({std::move(new_model)}, {.interventions = command.new_side, .seed = given.seed}, console, shared);

  const properties::Document document = aim_synthesis(options, recipe, before, given, console);
  analysis::Diff diff = analysis::diff({before.model(), before.arms(), document},
                                       {after.model(), after.arms(), after.document()}, options, command.renames);
  diff.check.horizon_chosen = !options.grid.time;
  return publisher.publish({.check = diff.check, .changes = diff.changes, .checked = {&after.model(), after.arms()}},
                           command.revised.value_or(given.model), console);
}

}  // namespace propsynth::cli
