#include "job.hpp"

#include "propsynth/error_context.hpp"
#include "propsynth/io/read_model.hpp"
#include "propsynth/io/read_traces.hpp"
#include "propsynth/model/select.hpp"
#include "propsynth/properties/conditions.hpp"
#include "propsynth/properties/file.hpp"
#include "propsynth/sim/experiment.hpp"
#include "propsynth/sim/traces.hpp"

#include <algorithm>

#include <fmt/ranges.h>

namespace propsynth::cli {

properties::Setup setup_for(const model::Model& model, const Options& options, const properties::Setup& stored) {
  properties::Setup setup = options.applied_to(stored, model);
  if (options.time) setup.time = in_context("--time", [&] { return options.time->in(model.time_unit); });
  if (!setup.time) setup.time = model.horizon;
  setup.time_unit = model.time_unit ? model.time_unit->name : "";
  return setup;
}

model::Model load_model(const std::filesystem::path& file, const Options& options, const Console& console) {
  model::Model model = io::read_model(file, {.sedml = options.sedml});
  console.warn(model.warnings);
  for (const std::string& note : model.notes) console.note(note);
  return model;
}

properties::Document load_properties(const std::filesystem::path& file, const Console& console) {
  properties::Document stored = properties::read(file);
  if (!stored.unknown_fields.empty())
    console.warn(fmt::format("{}: ignoring unknown fields: {}", file.string(), fmt::join(stored.unknown_fields, ", ")));
  return stored;
}

std::vector<std::string> select_species(const model::Model& model, const Options& options, const Console& console) {
  model::Selection selection = in_context("--species", [&] { return model::select(model, options.species); });
  for (const std::string& note : selection.notes) console.note(note);
  return std::move(selection.columns);
}

model::Traces load_source(const Options& options, const Console& console) {
  if (options.traces.empty()) return {load_model(options.model, options, console)};
  return io::read_traces(options.traces);
}

Job::Job(model::Traces source, const Options& options, const Console& console, const properties::Setup& stored)
    : model_(source.model), setup_(setup_for(model_, options, stored)) {
  if (source.runs.empty()) {
    compile(console);
    return;
  }
  replay(std::move(source), options);
}

void Job::compile(const Console& console) {
  arms_ = sim::set_up(model_, setup_.population, setup_.conditions);
  const sim::EngineTraits traits = arms_.front().engine->traits();
  setup_.varied_parameters = traits.varied_parameters;

  if (!setup_.population.molecules && traits.molecules && !model_.counts_molecules)
    console.note(fmt::format("One unit of amount is taken as {:g} molecule{} (--molecules sets another).",
                             *traits.molecules, traits.molecules == 1 ? "" : "s"));
  // Stored, so that a revision with other amounts is counted in the same way.
  setup_.population.molecules = traits.molecules;
  console.warn(sim::overwritten_values(model_, setup_.population, setup_.conditions));
}

void Job::replay(model::Traces traces, const Options& options) {
  const model::Grid grid = sim::grid_of(traces, options.time ? setup_.time : std::nullopt);
  setup_.time = grid.time;
  setup_.points = grid.points;
  arms_ = sim::replay(std::move(traces), options.seed);
  setup_.conditions.clear();
  for (const sim::Arm& arm : arms_) {
    if (arms_.size() == 1 && arm.condition.empty()) break;
    in_context("--traces", [&] { properties::require_condition_name(arm.condition); });
    setup_.conditions.push_back({arm.condition});
  }
}

bool Job::nothing_varies() const {
  return std::ranges::all_of(arms_, [](const sim::Arm& arm) { return arm.engine->traits().is_one_curve; });
}

properties::Document Job::document() const {
  return {.model = {.id = model_.id, .file = model_.file, .sha256 = model_.sha256}, .setup = setup_};
}

}  // namespace propsynth::cli
