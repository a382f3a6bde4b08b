#include "options.hpp"

#include "propsynth/error.hpp"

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

void Options::add_value(std::string_view text) {
  const auto [id, value] = parse_assignment(text);
  insert_once(set, id, parse_number(value, properties::limits::finite));
}

properties::Setup Options::applied_to(properties::Setup stored) const {
  stored.probability = probability.value_or(stored.probability);
  stored.threshold = threshold.value_or(stored.threshold);
  sim::Setup& population = stored.population;
  population.seed = seed;
  population.vary = vary.value_or(population.vary);
  population.vary_parameters = vary_parameters.value_or(population.vary_parameters);
  for (const auto& [id, spread] : spreads) population.spreads[id] = spread;
  for (const auto& [id, value] : set) population.set[id] = value;
  if (rtol) population.rtol = rtol;
  if (atol) population.atol = atol;
  return stored;
}

}  // namespace propsynth::cli
