#include "subjects.hpp"

#include <fmt/format.h>

#include "propsynth/logic/print.hpp"
#include "propsynth/logic/resolve.hpp"

namespace propsynth::synth {

bool Settled::suits(const Template& from, const Options& options) const {
  if (profile == nullptr) return false;
  Conditions when = from.when;
  // These formulas are about each sample's own curve, so it does not matter whether samples move together.
  if (when.movement == Movement::clear && profile->is_irregular) when.movement.reset();
  return options.forced || when.are_met_by(*profile);
}

Holes species_holes(const std::string& x, const std::string& y, double start) {
  Holes holes;
  const auto add = [&](const std::string& hole, const std::string& species) {
    holes.add_species(hole, species);
    for (const auto& [suffix, measure] : {std::pair(".delay", "delay"), std::pair(".peak_time", "time_of_max")}) {
      const std::string moment = fmt::format("{}({})", measure, logic::print_name(species));
      holes.add_code(hole + suffix, start == 0 ? moment : fmt::format("({} - {})", moment, start));
    }
  };
  add("x", x);
  if (!y.empty()) add("y", y);
  const std::string name = logic::print_name(x);
  holes.add_code("range", fmt::format("(max({0}) - min({0}))", name));
  // This is about a fifth of its size, and so well over what varying a start or refitting a constant does.
  holes.add_code("moves", fmt::format("(max({0}) - min({0}) > 0.1*abs(max({0}) + min({0})))", name));
  return holes;
}

smc::Claim claim_of(logic::Formula formula, double time, const Options& options, const sim::EngineTraits& traits) {
  resolve_names(formula, model::seconds_of(options.time_unit), traits.has_own_time);
  resolve(formula, {options.grid.start, time});
  return {.formula = std::move(formula), .horizon = {time, options.grid.points}, .is_fitted = true};
}

}  // namespace propsynth::synth
