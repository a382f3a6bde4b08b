#include "late_actions.hpp"

#include <fmt/ranges.h>

#include "propsynth/logic/parse.hpp"
#include "propsynth/model/digits.hpp"
#include "propsynth/synth/duration.hpp"
#include "propsynth/synth/horizon.hpp"

namespace propsynth::analysis {
namespace {

bool is_about_one_species(const properties::Property& property) {
  return property.species.size() == 1 && !property.hash.empty();
}

}  // namespace

void notice_late_actions(const sim::Arm& arm, const properties::Document& document, Check& check) {
  const properties::Recipe& recipe = document.setup.recipe;
  if (recipe.time_given || !arm.engine->character().is_timed) return;
  const std::map<std::string, double> stored = synthesized_horizons(document.properties, check.setup.time.value());
  std::map<std::string, double> horizons;
  std::map<std::string, Result*> firsts;
  for (Result& result : check.results) {
    const properties::Property& property = result.property;
    if (property.condition != arm.condition || !is_about_one_species(property) || result.evidence.samples == 0)
      continue;
    const std::string& species = property.species[0];
    const auto is_read = [&] { return std::ranges::contains(logic::columns(logic::parse(property.formula)), species); };
    if ((recipe.acted_on_later && recipe.acted_on_later->contains(species)) || !is_read()) continue;
    firsts.emplace(species, &result);
    horizons[species] = stored.at(species);
  }

  std::vector<std::string> uncovered;
  for (const auto& [species, time] : synth::late_actions(*arm.engine, horizons, synth::Scrutiny::noticing)) {
    check.outgrown.insert(species);
    uncovered.push_back(species);
    Result& result = *firsts.at(species);
    if (!recipe.acted_on_later || !result.holds()) continue;
    const auto words = [&](double span) { return synth::duration(model::to_digits(span, 4), check.setup.time_unit); };
    result.evidence.verdict = properties::Verdict::violated;
    result.message = fmt::format("the model now acts on {} at {}, after the {} that its properties cover", species,
                                 words(time), words(horizons.at(species)));
  }
  if (recipe.acted_on_later || uncovered.empty()) return;
  check.warnings.push_back(
      fmt::format("the model acts on {}{} after the stored horizon, where nothing is checked; --update lengthens it",
                  uncovered[0], uncovered.size() > 1 ? fmt::format(" and {} more", uncovered.size() - 1) : ""));
}

}  // namespace propsynth::analysis
