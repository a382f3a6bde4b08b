#include "compiled_experiment.hpp"

#include <fmt/format.h>

#include "propsynth/error.hpp"
#include "propsynth/model/intervene.hpp"
#include "propsynth/model/select.hpp"
#include "propsynth/model/unknown.hpp"
#include "sim/population/adjustable.hpp"
#include "sim/population/flags.hpp"
#include "sim/population/population.hpp"

#include <algorithm>
#include <ranges>

namespace propsynth::sim {
namespace {

std::size_t reaction_named(const model::Model& model, const std::string& id) {
  const std::size_t q = model::observable(model, id).quantity;
  if (model.quantities[q].kind == model::Kind::reaction) return q;
  throw InputError(fmt::format("{}: '{}' cannot be disabled, because it is not a reaction; a clamp can hold it at zero",
                               model.file, id),
                   {{Setting::clamp, id + "=0"}});
}

std::set<std::size_t> switched(const model::Model& model, std::span<const Protocol> setups) {
  std::set<std::size_t> all;
  for (const Protocol& setup : setups) {
    const std::set<std::size_t> adjusted = adjusted_quantities(model, setup);
    for (const std::size_t q : adjusted_quantities(model, {.set = setup.clamp})) {
      if (adjusted.contains(q))
        throw InputError(
            fmt::format("{}: '{}' is clamped, so it cannot also be set or varied", model.file, model.quantities[q].id));
      const auto changes_it = [&](const TimedChange& change) { return adjustable(model, change.id) == q; };
      if (std::ranges::any_of(setup.at, changes_it))
        throw InputError(
            fmt::format("{}: '{}' is clamped, so it cannot be changed at a time", model.file, model.quantities[q].id));
      all.insert(q);
    }
    for (const std::string& id : setup.disable) all.insert(reaction_named(model, id));
  }
  return all;
}

}  // namespace

CompiledExperiment::CompiledExperiment(const model::Model& model, std::span<const Protocol> setups,
                                       expr::Backend backend)
    : source_(model),
      changes_(setups),
      model_(model::with_switches(changes_.added_to(model), switched(model, setups))) {
  std::set<std::size_t> adjusted;
  for (const Protocol& setup : setups) {
    adjusted.merge(adjusted_quantities(model_, switched_on(setup)));
    adjusted.merge(adjusted_quantities(model_, {.set = setup.before}));
    for (const std::string& id : setup.unknowns) adjusted.merge(adjusted_quantities(model_, {.set = {{id, 0}}}));
  }
  if (std::ranges::any_of(setups, &Protocol::equilibrate))
    resting_ = std::make_shared<CompiledModel>(model::at_rest(model_), adjusted, backend);
  running_ = std::make_shared<CompiledModel>(model_, adjusted, backend);
  flags_ = flags_counters_and_clocks(model);
}

model::Model CompiledExperiment::model_of(const Protocol& setup) const {
  return with_values(source_, setup.unknowns, setup.row);
}

bool CompiledExperiment::suits_row(const Protocol& setup) const {
  for (const auto& [id, value] : std::views::zip(setup.unknowns, setup.row)) {
    const model::Quantity& quantity = source_.quantities[model::observable(source_, id).quantity];
    const bool is_state = quantity.kind == model::Kind::species || quantity.rate;
    if (is_state && (value < 0) != (quantity.initial.value().number() < 0)) return false;
  }
  const auto is_stated = [](const model::Participant& participant) { return participant.stoichiometry.is_number(); };
  return std::ranges::all_of(source_.reactions, [&](const model::Reaction& reaction) {
    return !reaction.fast || std::ranges::all_of(reaction.participants, is_stated);
  });
}

bool CompiledExperiment::can_set(const Values& values) const {
  return std::ranges::none_of(
      values, [&](const auto& entry) { return running_->system.exponents.contains(adjustable(model_, entry.first)); });
}

Protocol CompiledExperiment::restated(const Protocol& setup) const { return with_exact_flags(switched_on(setup)); }

Protocol CompiledExperiment::with_exact_flags(Protocol setup) const {
  // Whether a quantity is a flag depends on its value.
  std::set<std::size_t> unasked = setup.row.empty() ? flags_ : flags_counters_and_clocks(model_of(setup));
  for (const auto& entry : setup.spreads) unasked.erase(model::observable(model_, entry.first).quantity);
  for (const std::size_t q : unasked) setup.spreads[model_.quantities[q].id] = 0.0;
  return setup;
}

Protocol CompiledExperiment::switched_on(const Protocol& setup) const {
  Protocol result = setup;
  const auto turn_on = [&](const std::string& id) {
    result.set[switch_id(model_.quantities[model::observable(model_, id).quantity])] = 1;
  };
  for (const auto& [id, value] : setup.clamp) {
    result.set[id] = value;
    result.spreads[id] = 0.0;
    turn_on(id);
  }
  std::ranges::for_each(setup.disable, turn_on);
  for (const std::string& id : changes_.switches_of(setup)) result.set[id] = 1;
  return result;
}

Protocol CompiledExperiment::resting(const Protocol& setup) const {
  Protocol result = setup;
  result.set.clear();
  result.follow.clear();
  result = switched_on(result);
  for (const auto& [id, value] : setup.before) {
    const auto is_same = [&, q = model::observable(model_, id).quantity](const auto& entry) {
      return model::observable(model_, entry.first).quantity == q;
    };
    // A spread of its own belongs to the stimulus.
    if (!setup.clamp.contains(id)) std::erase_if(result.spreads, is_same);
    std::erase_if(result.set, is_same);
    result.set[id] = value;
  }
  return with_exact_flags(result);
}

}  // namespace propsynth::sim
