#include "options.hpp"

#include "propsynth/error.hpp"
#include "propsynth/properties/conditions.hpp"

#include <algorithm>

namespace propsynth::cli {

void Options::add_spread(std::string_view text, std::optional<double>& overall) {
  if (text.find('=') != std::string_view::npos) {
    const auto [id, value] = parse_assignment(text);
    return insert_once(spreads, id, parse_spread(value));
  }
  const double fraction = parse_fraction(text);
  if (overall && *overall != fraction) throw InputError("the overall spread is given two values");
  overall = fraction;
}

std::vector<std::optional<std::filesystem::path>> Options::inputs(
    std::vector<std::optional<std::filesystem::path>> others) const {
  others.insert(others.end(), {model, sedml, condition_table});
  others.insert(others.end(), traces.begin(), traces.end());
  return others;
}

bool Options::changes_setup() const {
  return vary || vary_parameters || !spreads.empty() || interventions != sim::Condition{} || equilibrate ||
         !before.empty() || probability || threshold || rtol || atol || stochastic.has_value() || molecules;
}

properties::Setup Options::applied_to(properties::Setup stored, const model::Model& model) const {
  for (const auto& entry : interventions.clamp) {
    if (interventions.set.contains(entry.first)) throw InputError(entry.first + " is given to both --set and --clamp");
  }
  stored.probability = probability.value_or(stored.probability);
  stored.threshold = threshold.value_or(stored.threshold);
  sim::Protocol& population = stored.population;
  population.seed = seed;
  population.vary = vary.value_or(population.vary);
  population.vary_parameters = vary_parameters.value_or(population.vary_parameters);
  for (const auto& [id, spread] : spreads) population.spreads[id] = spread;
  population = population.under(interventions);
  population.equilibrate |= equilibrate;
  for (const auto& [id, value] : before) population.before[id] = value;
  if (!population.equilibrate && !before.empty()) throw InputError("--before needs --equilibrate");
  for (sim::Condition& condition : stored.conditions) make_way(condition, interventions);

  std::vector<sim::Condition> asked = conditions;
  if (condition_table)
    std::ranges::move(properties::read_conditions(*condition_table, model), std::back_inserter(asked));
  if (!asked.empty() || !scans.empty())
    stored.conditions = choose_conditions(std::move(asked), scans, stored.conditions);
  population.stochastic = stochastic.value_or(population.stochastic);
  if (molecules && !population.stochastic) throw InputError("--molecules needs --engine ssa");
  if (molecules || !population.stochastic) population.molecules = molecules;
  if (rtol) population.rtol = rtol;
  if (atol) population.atol = atol;
  return stored;
}

}  // namespace propsynth::cli
