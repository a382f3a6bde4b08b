#include "propsynth/sim/experiment.hpp"
#include "propsynth/expr/rewrite.hpp"
#include "propsynth/model/expressions.hpp"
#include "propsynth/model/identity.hpp"

#include <fmt/format.h>

#include "model_engine.hpp"
#include "propsynth/error.hpp"
#include "propsynth/model/select.hpp"

namespace propsynth::sim {
namespace {

std::vector<Protocol> setups_of(const Protocol& setup, std::span<const Condition> conditions) {
  std::vector<Protocol> setups;
  for (const Condition& condition : conditions) setups.push_back(setup.under(condition));
  return conditions.empty() ? std::vector{setup} : setups;
}

/// A model that was written with a clamp holds the value by a rule, and its properties file still asks for the clamp.
void drop_idle_clamps(const model::Model& model, Protocol& setup) {
  std::erase_if(setup.clamp, [&](const auto& clamp) {
    const model::Observable held = model::observable(model, clamp.first);
    const std::optional<Expr>& rule = model.quantities[held.quantity].rule;
    return model.quantities[held.quantity].kind == model::Kind::species && held.size_power(model) == 0 && rule &&
           rule->is(clamp.second);
  });
}

/// In a value of 1 for a species. Not a number if that depends on the unit that it is counted by, or on a computed
/// size.
double molecules_in_one(const model::Model& model, const Protocol& setup, const model::Observable& target) {
  const model::Quantity& species = model.quantities[target.quantity];
  const auto has_other_unit = [&](const model::Quantity& other) {
    return other.kind == model::Kind::species && other.molecules != species.molecules;
  };
  if (std::ranges::any_of(model.quantities, has_other_unit)) return NAN;
  const bool is_amount = species.is_amount == (target.size_power(model) == 0);
  return setup.molecules.value_or(1) *
         (is_amount ? 1 : stated_value(model.quantities[species.compartment]).value_or(NAN));
}

}  // namespace

Arms set_up(const model::Model& model, const Protocol& setup, std::span<const Condition> conditions) {
  std::vector<Protocol> setups = setups_of(setup, conditions);
  for (Protocol& next : setups) drop_idle_clamps(model, next);
  const auto experiment = std::make_shared<const CompiledExperiment>(model, setups, expr::Backend{});
  Arms arms;
  for (std::size_t i = 0; i < setups.size(); ++i) {
    const std::string name = conditions.empty() ? "" : conditions[i].name;
    try {
      // All arms count in the same way.
      if (i > 0) setups[i].molecules = arms[0].engine->traits().molecules;
      arms.push_back({name, make_engine(experiment, setups[i])});
    } catch (const AnalysisError& error) {
      if (name.empty()) throw;
      throw AnalysisError(fmt::format("under the condition {}: {}", name, error.what()), error.hints);
    }
  }
  return arms;
}

std::vector<Arms> sharing_horizons(const Arms& arms, std::span<const Condition> conditions) {
  if (!has_chosen(conditions)) return {arms};
  std::vector<Arms> groups;
  for (const Arm& arm : arms) groups.push_back({arm});
  return groups;
}

std::vector<std::string> idle_changes(const model::Model& model, const Protocol& setup,
                                      std::span<const Condition> conditions, double horizon) {
  constexpr double slight_rounding = 0.01;
  std::set<TimedChange> changes;
  for (const Protocol& next : setups_of(setup, conditions)) changes.insert_range(next.at);
  if (changes.empty()) return {};
  std::vector<Expr> laws = event_expressions_of(model);
  laws.append_range(model.algebraic_rules);
  for (const model::Quantity& quantity : model.quantities)
    laws.append_range(std::array{quantity.rule.value_or(0), quantity.rate.value_or(0), quantity.conversion});
  const std::vector<std::size_t> read = expr::variables_in(laws);
  std::vector<std::string> lines;
  for (const TimedChange& change : changes) {
    const std::string subject = fmt::format("the change of {} at {}", change.id, change.time);
    const model::Observable target = observable(model, change.id);
    const model::Quantity& quantity = model.quantities[target.quantity];
    if (change.time > horizon) lines.push_back(subject + " comes after the horizon");
    if (quantity.kind == model::Kind::parameter && !quantity.rate && !std::ranges::binary_search(read, target.quantity))
      lines.push_back(subject + " acts on nothing, since the model does not read it after time 0");
    if (!setup.stochastic || quantity.kind != model::Kind::species || !quantity.reacts()) continue;
    const double count = molecules_in_one(model, setup, target) * change.value;
    if (std::abs(std::round(count) - count) <= slight_rounding * std::abs(count) || std::isnan(count)) continue;
    const std::string text =
        fmt::format("{} is {:.3g} molecules, which are rounded to {}", subject, count, std::round(count));
    if (std::round(count) == 0) throw InputError(text, {{Setting::molecules, "counts more finely"}});
    lines.push_back(text);
  }
  return lines;
}

std::vector<std::string> overwritten_values(const model::Model& model, const Protocol& setup,
                                            std::span<const Condition> conditions, Vocabulary vocabulary) {
  std::set<std::size_t> given;
  for (const Protocol& next : setups_of(setup, has_chosen(conditions) ? std::span<const Condition>() : conditions)) {
    for (const auto& entry : next.set) given.insert(model::observable(model, entry.first).quantity);
    for (const auto& link : next.follow) given.insert(model::observable(model, link.first).quantity);
  }
  std::vector<std::string> lines;
  for (const model::Event& event : model.events) {
    for (const model::Assignment& assignment : event.assignments) {
      if (given.erase(assignment.target) == 0) continue;
      const std::string& id = model.quantities[assignment.target].id;
      lines.push_back(
          hinted(fmt::format("{} has the value that was set only until the event {} assigns it; a clamp would hold it",
                             id, event.id),
                 {{Setting::clamp, id + "=VALUE"}}, vocabulary));
    }
  }
  return lines;
}

}  // namespace propsynth::sim
