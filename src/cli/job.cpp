#include "job.hpp"

#include "propsynth/error_context.hpp"
#include "propsynth/io/read_model.hpp"
#include "propsynth/model/select.hpp"
#include "propsynth/sim/experiment.hpp"

#include <algorithm>

namespace propsynth::cli {
namespace {

properties::Setup setup_for(const model::Model& model, const Options& options, const properties::Setup& stored) {
  properties::Setup setup = options.applied_to(stored, model);
  if (options.time) setup.time = in_context("--time", [&] { return options.time->in(model.time_unit); });
  if (!setup.time) setup.time = model.horizon;
  setup.time_unit = model.time_unit ? model.time_unit->name : "";
  return setup;
}

}  // namespace

model::Model load_model(const std::filesystem::path& file, const Options& options, const Console& console) {
  model::Model model = io::read_model(file, {.sedml = options.sedml});
  console.warn(model.warnings);
  for (const std::string& note : model.notes) console.note(note);
  return model;
}

std::vector<std::string> select_species(const model::Model& model, const Options& options, const Console& console) {
  model::Selection selection = in_context("--species", [&] { return model::select(model, options.species); });
  for (const std::string& note : selection.notes) console.note(note);
  return std::move(selection.columns);
}

Job::Job(model::Model model, const Options& options, const Console& console, const properties::Setup& stored)
    : model_(std::move(model)),
      setup_(setup_for(model_, options, stored)),
      arms_(sim::set_up(model_, setup_.population, setup_.conditions)) {
  setup_.varied_parameters = arms_.front().engine->varied_parameters();
  console.warn(sim::overwritten_values(model_, setup_.population, setup_.conditions));
}

bool Job::nothing_varies() const {
  return std::ranges::all_of(arms_, [](const sim::Arm& arm) { return arm.engine->is_one_curve(); });
}

properties::Document Job::document() const {
  return {.model = {.id = model_.id, .file = model_.file, .sha256 = model_.sha256}, .setup = setup_};
}

}  // namespace propsynth::cli
