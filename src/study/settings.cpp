#include "propsynth/study/settings.hpp"

#include <fmt/format.h>

#include "propsynth/error_context.hpp"
#include "propsynth/properties/conditions.hpp"

#include <algorithm>

namespace propsynth::study {

namespace {

sim::Condition in_model_time(sim::Condition condition, const model::Model& model) {
  const auto convert = [&](double& time, double& unit) {
    if (unit != 0)
      time = about(Setting::at, [&] { return Duration{time, std::exchange(unit, 0)}.in(model.time_unit); });
  };
  for (sim::TimedChange& change : condition.at) {
    convert(change.time, change.time_unit);
    convert(change.period, change.period_unit);
  }
  return condition;
}

}  // namespace

void Settings::validate() const {
  namespace limits = properties::limits;
  const auto require = [](std::string_view name, std::optional<double> value, const limits::Limit& limit) {
    if (value && !limit.admits(*value))
      throw InputError(fmt::format("{}: expected {}, found {}", name, limit.expected, *value));
  };
  require("time", time.transform([](Duration given) { return given.amount; }), limits::positive);
  require("start", start.transform([](Duration given) { return given.amount; }), limits::positive);
  require("points", points, limits::points);
  require("vary", vary, limits::spread);
  require("vary_parameters", vary_parameters, limits::spread);
  require("probability", probability, limits::probability);
  require("threshold", threshold, limits::threshold);
  require("rtol", rtol, limits::relative_tolerance);
  require("atol", atol, limits::positive);
  require("molecules", molecules, limits::positive);
  for (const auto& [id, spread] : spreads) {
    if (const auto* fraction = std::get_if<double>(&spread)) require(id, *fraction, limits::spread);
    if (const auto* normal = std::get_if<sim::Normal>(&spread)) require(id, normal->deviation, limits::share_deviation);
    if (const auto* skewed = std::get_if<sim::LogNormal>(&spread)) require(id, skewed->deviation, limits::deviation);
    if (const auto* skewed = std::get_if<sim::LogUniform>(&spread)) require(id, skewed->range.low, limits::positive);
    const sim::Range* range = bounds_of(spread);
    if (range != nullptr && !(range->low <= range->high && std::isfinite(range->high - range->low)))
      throw InputError(id + ": expected a finite range with the lower bound first");
  }
  std::vector<sim::TimedChange> changes = interventions.at;
  for (const sim::Condition& condition : conditions) changes.append_range(condition.at);
  for (const sim::TimedChange& change : changes) {
    require("time of " + change.id, change.time, limits::moment);
    require("period of " + change.id, change.period, limits::moment);
    require(change.id, change.value, limits::finite);
  }
}

bool Settings::changes_setup() const {
  return vary || vary_parameters || !spreads.empty() || interventions != sim::Condition{} || equilibrate ||
         !before.empty() || probability || threshold || rtol || atol || stochastic.has_value() || molecules;
}

properties::Setup Settings::applied_to(properties::Setup stored, const model::Model& model) const {
  for (const auto& entry : interventions.clamp) {
    if (interventions.set.contains(entry.first))
      throw InputError(entry.first + " is both set and clamped", {{Setting::set}, {Setting::clamp}});
  }
  stored.probability = probability.value_or(stored.probability);
  stored.threshold = threshold.value_or(stored.threshold);
  sim::Protocol& population = stored.population;
  population.seed = seed;
  population.vary = vary.value_or(population.vary);
  population.vary_parameters = vary_parameters.value_or(population.vary_parameters);
  for (const auto& [id, spread] : spreads) population.spreads[id] = spread;
  // As a value that is set replaces the stored one, so do the changes of a quantity.
  const sim::Condition given = in_model_time(interventions, model);
  std::erase_if(population.at, [&](const sim::TimedChange& change) {
    return std::ranges::contains(given.at, change.id, &sim::TimedChange::id);
  });
  population = population.under(given);
  population.equilibrate |= equilibrate;
  for (const auto& [id, value] : before) population.before[id] = value;
  if (!population.equilibrate && !before.empty())
    throw InputError("these values are for a run to the steady state, and none is asked for",
                     {at_fault(Setting::before), {Setting::equilibrate}});
  // Another stable state is a start of its own, on the totals that the values which are set give it.
  for (sim::Condition& condition : stored.conditions)
    condition.make_way_for(condition.chosen == sim::Stimulus::state ? sim::Condition{.clamp = interventions.clamp}
                                                                    : interventions);

  std::vector<sim::Condition> asked;
  for (const sim::Condition& condition : conditions) asked.push_back(in_model_time(condition, model));
  if (condition_table)
    std::ranges::move(properties::read_conditions(*condition_table, model), std::back_inserter(asked));
  if (!asked.empty() || !scans.empty())
    stored.conditions = choose_conditions(std::move(asked), scans, stored.conditions);
  population.stochastic = stochastic.value_or(population.stochastic);
  if (molecules && !population.stochastic)
    throw InputError("only stochastic simulation counts molecules",
                     {at_fault(Setting::molecules), {Setting::engine, "ssa"}});
  if (molecules || !population.stochastic) population.molecules = molecules;
  if (rtol) population.rtol = rtol;
  if (atol) population.atol = atol;
  if (time) stored.time = about(Setting::time, [&] { return time->in(model.time_unit); });
  if (time) stored.start = start ? about(Setting::time, [&] { return start->in(model.time_unit); }) : 0;
  if (start && !(time && stored.start < stored.time))
    throw InputError("the start must come before the end", {at_fault(Setting::time)});
  if (!stored.time) stored.time = model.horizon;
  stored.time_unit = model.time_unit ? model.time_unit->name : "";
  return stored;
}

}  // namespace propsynth::study
