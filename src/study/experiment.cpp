#include "experiment.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <ranges>

#include "propsynth/analysis/scope.hpp"
#include "propsynth/error_context.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/model/select.hpp"
#include "propsynth/properties/conditions.hpp"
#include "propsynth/sim/cancellable.hpp"
#include "propsynth/sim/experiment.hpp"
#include "propsynth/sim/traces.hpp"

namespace propsynth::study {

std::vector<std::string> select_species(const model::Model& model, const Settings& settings, const Listener& listener) {
  model::Selection selection = about(Setting::species, [&] { return model::select(model, settings.species); });
  std::ranges::for_each(selection.notes, listener.note);
  return std::move(selection.columns);
}

std::vector<std::string> unmatched(const model::Model& model, const Settings& settings) {
  std::vector<std::string> texts;
  for (const std::string& pattern : settings.species) {
    if (select_available(model, {&pattern, 1}).empty()) texts.push_back(boost::trim_copy(pattern));
  }
  return texts;
}

std::vector<std::string> columns_of(const properties::Document& stored, std::span<const std::string> formulas,
                                    const analysis::Renames& renames) {
  std::vector<std::string> all(std::from_range, std::views::values(renames));
  for (const properties::Property& property : stored.properties) {
    // An expression is a name only in quotes, which spares parsing all the others.
    if (!property.formula.contains('"')) continue;
    for (const std::string& column : columns(logic::parse(property.formula)))
      all.push_back(analysis::renamed(column, renames));
  }
  for (const properties::Property& property : analysis::from_formulas(formulas))
    all.append_range(columns(logic::parse(property.formula)));
  return all;
}

Experiment::Experiment(std::shared_ptr<const model::Traces> source, const Settings& settings, const Listener& listener,
                       const properties::Setup& stored)
    : source_(std::move(source)), setup_(settings.applied_to(stored, model())) {
  if (source_->runs.empty()) {
    compile(listener);
  } else {
    replay(settings);
  }
  const double horizon = settings.time ? setup_.time.value() : HUGE_VAL;
  std::ranges::for_each(sim::idle_changes(model(), setup_.population, setup_.conditions, horizon), listener.warn);
  arms_ = sim::cancellable(std::move(arms_), listener.stop);
}

void Experiment::compile(const Listener& listener) {
  arms_ = sim::set_up(model(), setup_.population, setup_.conditions);
  const sim::EngineTraits& traits = arms_.front().engine->traits();
  setup_.varied_parameters = traits.varied_parameters;
  if (!setup_.population.molecules && traits.molecules && !model().counts_molecules) {
    const std::string text = fmt::format("One unit of amount is taken as {:g} molecule{}", *traits.molecules,
                                         traits.molecules == 1 ? "" : "s");
    listener.note(hinted(text, {{Setting::molecules, "sets another"}}, listener.vocabulary) + '.');
  }
  // It is stored, so that a revision with other amounts is counted in the same way.
  setup_.population.molecules = traits.molecules;
  std::ranges::for_each(sim::overwritten_values(model(), setup_.population, setup_.conditions, listener.vocabulary),
                        listener.warn);
}

void Experiment::replay(const Settings& settings) {
  if (settings.points || settings.vary || settings.vary_parameters || !settings.spreads.empty() ||
      settings.interventions != sim::Condition{} || settings.equilibrate || settings.has_conditions() ||
      settings.rtol || settings.atol || settings.stochastic.has_value())
    throw InputError("settings for simulating a model have no meaning for recorded traces");
  const model::Grid grid = sim::grid_of(*source_, settings.time ? setup_.time : std::nullopt);
  setup_.time = grid.time;
  setup_.points = grid.points;
  arms_ = sim::replay(source_, settings.seed);
  setup_.conditions.clear();
  for (const sim::Arm& arm : arms_) {
    if (arms_.size() == 1 && arm.condition.empty()) break;
    about(Setting::traces, [&] { properties::require_condition_name(arm.condition); });
    setup_.conditions.push_back({arm.condition});
  }
}

bool Experiment::nothing_varies() const {
  return std::ranges::all_of(arms_, [](const sim::Arm& arm) { return arm.engine->traits().is_one_curve(); });
}

properties::Document Experiment::document() const {
  return {.model = {.id = model().id, .file = model().file, .sha256 = model().sha256}, .setup = setup_};
}

Verdicts Experiment::verdicts(analysis::Check check) const {
  return {.check = std::move(check), .model = shared_model(), .arms = arms_};
}

synth::Options synthesis_options(const Synthesizer& synthesizer, const Listener& listener) {
  synth::Options options = synthesizer.options();
  options.progress = [tell = listener.progress](std::string_view stage, std::size_t done, std::size_t total) {
    tell({fmt::format("{} ({} of {} species done)", stage, done, total), done, total});
  };
  return options;
}

}  // namespace propsynth::study
