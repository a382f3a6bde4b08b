#include "propsynth/synth/synthesize.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "pipeline.hpp"
#include "propsynth/error.hpp"

namespace propsynth::synth {
namespace {

/// The horizon of most species; of equals, the longest.
double commonest_horizon(std::span<const SpeciesSearch> searches) {
  std::map<double, std::size_t, std::greater<>> users;
  for (const SpeciesSearch& search : searches) ++users[search.grid().time];
  const auto most = std::ranges::max_element(users, {}, [](const auto& entry) { return entry.second; });
  return most == users.end() ? 1 : most->first;
}

void gather(std::span<const SpeciesSearch> searches, const PipelineResult& found, const std::string& condition,
            bool shapes_sought, Synthesis& result) {
  if (result.summaries.empty()) result.horizon.time = commonest_horizon(searches);
  result.counts.merge(found.counts);
  const auto add = [&](const Proposal& proposal) {
    properties::Property& property = result.properties.emplace_back(proposal.property);
    property.condition = condition;
    if (!condition.empty()) property.id += '@' + condition;
    if (proposal.grid.time != result.horizon.time) property.time = proposal.grid.time;
  };
  std::map<std::string, std::vector<Proposal>> guards;
  std::set<std::string> mentioned;
  for (const Proposal& extra : found.extras) {
    if (extra.property.kind == "guard") guards[extra.property.species[0]].push_back(extra);
    mentioned.insert(extra.property.species.begin(), extra.property.species.end());
  }
  for (const SpeciesSearch& search : searches) {
    const std::string& species = search.probe().column;
    const std::optional<Proposal>& shape = search.shape();
    std::vector<Proposal>& own = guards[species];
    std::ranges::stable_partition(own, [&](const Proposal& guard) { return guard.grid == search.grid(); });
    if (shape) own.insert(own.begin(), *shape);
    drop_implied(own, shape ? 1 : 0);
    std::ranges::for_each(own, add);
    result.summaries.emplace_back(search.summary()).condition = condition;
    if (result.failure.empty()) result.failure = search.failure();
    if (!shape && (shapes_sought || !mentioned.contains(species))) {
      result.skipped.push_back(
          {species, shapes_sought || !search.measures() ? search.skip_reason() : "no template in use holds for it",
           condition});
    }
  }
  for (const Proposal& extra : found.extras) {
    if (extra.property.kind == "relation") add(extra);
  }
}

}  // namespace

std::size_t Synthesis::species_skipped() const {
  std::set<std::string_view> species;
  for (const properties::Skipped& next : skipped) species.insert(next.species);
  return species.size();
}

void Options::adopt(const properties::Setup& setup) {
  if (setup.recipe.time_given) grid.time = setup.time;
  grid.points = setup.points;
  probability = setup.probability;
  threshold = setup.threshold;
  seed = setup.population.seed;
  time_unit = setup.time_unit;
}

Synthesis synthesize(const sim::Arms& arms, const Options& options) {
  if (options.progress) options.progress("exploring", 0, options.species.size());
  const features::HorizonChoices choices = features::choose_horizons(arms, options.species, options.grid);
  Synthesis result{.horizon = {.points = options.grid.points}, .failure = choices.failure};
  const bool guards_sought = std::ranges::contains(options.templates, "guard", &Template::kind);
  for (const sim::Arm& arm : arms) {
    const sim::EngineTraits& traits = arm.engine->traits();
    std::vector<SpeciesSearch> searches;
    for (std::size_t i = 0; i < options.species.size(); ++i)
      searches.emplace_back(options.species[i], choices.columns[i], SpeciesSearch::Stage::main, options, traits);
    for (std::size_t i = 0; i < options.species.size() && guards_sought; ++i) {
      const features::HorizonChoice& choice = choices.columns[i];
      if (!choice.second) continue;
      const SpeciesSearch::Stage stage =
          choice.longest() > choice.grid.time ? SpeciesSearch::Stage::late : SpeciesSearch::Stage::early;
      searches.emplace_back(options.species[i], choice, stage, options, traits);
    }
    const PipelineResult found = run_pipeline(*arm.engine, options, searches);
    const std::span<const SpeciesSearch> whole = std::span(searches).first(options.species.size());
    gather(whole, found, arm.condition, std::ranges::any_of(options.templates, &Template::is_shape), result);
  }
  if (options.grid.time) return result;
  const features::TimeBySpecies horizons = synthesized_horizons(result.properties, result.horizon.time);
  for (const sim::Arm& arm : arms)
    result.unreached.merge(features::record_late_actions(*arm.engine, horizons, result.late_actions));
  return result;
}

void store(const Synthesis& synthesis, properties::Document& document) {
  if (synthesis.properties.empty()) {
    const properties::Skipped& first = synthesis.skipped.at(0);
    throw AnalysisError(fmt::format("no property could be certified; {}: {}", first.species, first.reason));
  }
  document.setup.time = synthesis.horizon.time;
  document.setup.points = synthesis.horizon.points;
  document.setup.recipe.late_actions = synthesis.late_actions;
  for (const features::EnsembleSummary& summary : synthesis.summaries) {
    if (summary.condition == synthesis.summaries[0].condition)
      document.setup.recipe.analysed.push_back(summary.species);
  }
  document.properties = synthesis.properties;
  document.skipped = synthesis.skipped;
}

}  // namespace propsynth::synth
