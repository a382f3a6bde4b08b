#include "outgrown.hpp"

#include <fmt/format.h>

#include "propsynth/features/late_actions.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/model/digits.hpp"
#include "propsynth/model/time_unit.hpp"

namespace propsynth::analysis {

void notice_outgrown_horizons(const sim::Arm& arm, const properties::Document& document, Vocabulary vocabulary,
                              Check& check) {
  const properties::Recipe& recipe = document.setup.recipe;
  if (recipe.time_given || !arm.engine->traits().is_timed) return;
  features::TimeBySpecies horizons =
      synthesized_horizons(document.properties, check.setup.time.value(), check.setup.conditions, arm.condition);
  // A species that this model lacks, or that no level is claimed of in this arm, has no such result.
  std::map<std::string, std::string> formulas;
  for (const Result& result : check.results) {
    const properties::Property& property = result.property;
    if (property.condition == arm.condition && result.evidence.samples > 0 && property.species.size() == 1 &&
        property.kind != "qualitative" && !formulas.contains(property.species[0]) &&
        logic::columns(logic::parse(property.formula)) == property.species)
      formulas[property.species[0]] = property.formula;
  }
  std::erase_if(horizons, [&](const auto& entry) { return !formulas.contains(entry.first); });

  const features::TimeBySpecies noticed =
      features::notice_late_actions(*arm.engine, horizons, recipe.late_actions.value_or(properties::LateActions{}));
  const auto words = [&](double time) { return model::duration(model::to_digits(time, 4), check.setup.time_unit); };
  for (const auto& [species, time] : noticed) {
    check.outgrown.insert(species);
    if (!recipe.late_actions) continue;
    const std::string id = species + ".horizon" + (arm.condition.empty() ? "" : '@' + arm.condition);
    check.results.push_back(
        {.id = id,
         .property = {.id = id,
                      .species = {species},
                      .formula = formulas.at(species),
                      .description = fmt::format("The model does nothing new to {} after its horizon", species),
                      .condition = arm.condition},
         .horizon = {horizons.at(species), check.setup.points},
         .evidence = {.verdict = properties::Verdict::violated},
         .message = fmt::format("the model now acts on {} at {}, after the {} that its properties cover", species,
                                words(time), words(horizons.at(species)))});
  }
  if (recipe.late_actions || noticed.empty()) return;
  check.warnings.push_back(hinted(
      fmt::format(
          "the model acts on {}{} after the stored horizon, and the file does not say whether it always did; an update "
          "records that",
          noticed.begin()->first, noticed.size() > 1 ? fmt::format(" and {} more", noticed.size() - 1) : ""),
      {{Setting::update}}, vocabulary));
}

}  // namespace propsynth::analysis
