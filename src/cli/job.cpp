#include "job.hpp"

#include <fmt/format.h>

#include "propsynth/error_context.hpp"
#include "propsynth/io/read_model.hpp"
#include "propsynth/model/select.hpp"

namespace propsynth::cli {
namespace {

model::Model read_model(const Options& options, const Console& console) {
  model::Model model = io::read_model(options.model, {.sedml = options.sedml});
  console.warn(model.notes);
  return model;
}

std::vector<std::string> select(const model::Model& model, const Options& options, const Console& console) {
  model::Selection selection = in_context("--species", [&] { return model::select(model, options.species); });
  for (const std::string& note : selection.notes) console.note(note);
  return std::move(selection.columns);
}

properties::Setup setup_for(const model::Model& model, const Options& options, const properties::Setup& stored,
                            const Console& console) {
  properties::Setup setup = options.applied_to(stored);
  if (options.time) setup.time = in_context("--time", [&] { return options.time->in(model.time_unit); });
  if (!setup.time) setup.time = model.horizon;
  setup.time_unit = model.time_unit ? model.time_unit->name : "";
  if (!stored.time_unit.empty() && stored.time_unit != setup.time_unit) {
    console.warn(fmt::format("the properties' time unit is {} but the model's is {}; their times are not converted",
                             stored.time_unit, model.time_unit ? setup.time_unit : "not declared"));
  }
  return setup;
}

}  // namespace

Job::Job(const Options& options, const Console& console, const properties::Setup& stored)
    : model_(read_model(options, console)),
      columns_(select(model_, options, console)),
      setup_(setup_for(model_, options, stored, console)),
      engine_(model_, setup_.population) {
  setup_.varied_parameters = engine_.varied_parameters();
}

properties::Document Job::document() const {
  return {.model = {.id = model_.id, .file = model_.file, .sha256 = model_.sha256}, .setup = setup_};
}

}  // namespace propsynth::cli
