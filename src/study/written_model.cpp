#include "written_model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "propsynth/error.hpp"
#include "propsynth/model/select.hpp"

namespace propsynth::study {
namespace {

/// A model refers to its submodels' files from where it is.
void require_same_folder(const std::filesystem::path& model, const std::filesystem::path& copy) {
  if (std::error_code ignored; equivalent(absolute(model).parent_path(), absolute(copy).parent_path(), ignored)) return;
  throw InputError("the model has submodels in other files, so it must be written to the folder that it is in");
}

bool mentions(const auto& values, const std::string& column, const model::Model& model) {
  return std::ranges::any_of(values, [&](const auto& entry) {
    return model::observable(model, entry.first).quantity == model::observable(model, column).quantity;
  });
}

}  // namespace

io::EditedSbml model_to_write(const ModelFiles& files, const model::Model& model, const properties::Setup& setup,
                              const io::ParameterTable& table, const Settings& given, const Listener& listener) {
  if (files.original.empty()) throw InputError("only a model that the study read from a file can be written");
  const sim::Protocol& population = setup.population;
  if (!model.other_files.empty()) require_same_folder(files.original, files.copy);
  io::EditedSbml sbml(files.original, {.sedml = given.sedml}, model);
  for (const auto& [id, value] : table.fixed) sbml.set(id, value);
  for (const model::Unknown& unknown : table.unknowns) {
    if (mentions(population.set, unknown.id, model) || mentions(population.clamp, unknown.id, model))
      throw InputError(unknown.id + " cannot be an unknown, because the setup gives it a value");
    sbml.set(unknown.id, unknown.low);
  }

  // What holds for only part of the experiment is no part of the model. The properties file keeps its own share of it.
  for (const auto& [id, value] : population.set) {
    if (!population.equilibrate || mentions(population.before, id, model)) {
      sbml.set(id, value);
    } else if (given.interventions.set.contains(id)) {
      throw InputError(fmt::format("{} is set only once the model has come to rest, which the model's file cannot say; "
                                   "give its value at rest",
                                   id),
                       {{Setting::before}});
    }
  }
  for (const auto& clamp : population.clamp) {
    const std::string& id = clamp.first;
    const auto replaces_it = [&](const sim::Condition& condition) {
      return mentions(condition.set, id, model) || mentions(condition.clamp, id, model) ||
             mentions(condition.follow, id, model);
    };
    if (!mentions(population.before, id, model) && std::ranges::none_of(setup.conditions, replaces_it)) {
      sbml.clamp(id, clamp.second);
    } else if (given.interventions.clamp.contains(id)) {
      throw InputError(fmt::format(
          "the clamp of {} cannot be written, because it has another value at rest or under a condition", id));
    }
  }
  for (const std::string& reaction : population.disable) sbml.disable(reaction);
  if (given.has_conditions() || given.equilibrate || !given.before.empty() || !given.interventions.at.empty())
    listener.warn(
        "conditions, timed changes and the run to the steady state are done to a model and are not written into it; "
        "give them to "
        "check too");
  return sbml;
}

}  // namespace propsynth::study
