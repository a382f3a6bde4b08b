#include "propsynth/synth/synthesize.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "pipeline.hpp"
#include "propsynth/error.hpp"
#include "propsynth/features/dose_response.hpp"
#include "synth/stated/qualitative.hpp"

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
            const Options& options, Synthesis& result) {
  const bool shapes_sought = std::ranges::any_of(options.templates, &Template::is_shape);
  if (result.summaries.empty()) result.horizon.time = commonest_horizon(searches);
  result.counts.merge(found.counts);
  const auto add = [&](const Proposal& proposal) {
    properties::Property& property = result.properties.emplace_back(proposal.property);
    property.condition = condition;
    if (!condition.empty()) property.id += '@' + condition;
    if (proposal.grid.time != result.horizon.time) property.time = proposal.grid.time;
  };
  std::map<std::string, std::vector<Proposal>> guards;
  std::map<std::string, std::vector<Proposal>> statements;
  std::set<std::string> mentioned;
  for (const Proposal& extra : found.extras) {
    if (extra.property.kind == "guard") guards[extra.property.species[0]].push_back(extra);
    if (extra.property.kind == "qualitative" && extra.property.species.size() == 1)
      statements[extra.property.species[0]].push_back(extra);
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
    std::ranges::for_each(statements[species], add);
    features::EnsembleSummary& summary = result.summaries.emplace_back(search.summary());
    summary.condition = condition;
    summary.origin = options.grid.start;
    if (options.names.contains(species)) summary.name = options.names.at(species);
    if (const std::vector<Proposal>& stated = statements[species];
        !stated.empty() && std::ranges::contains(result.behaviours, stated[0].property.template_id, &Behaviour::id))
      summary.behaviour = stated[0].property.template_id;
    if (result.failure.empty()) result.failure = search.failure();
    if (!shape && (shapes_sought || !mentioned.contains(species))) {
      result.skipped.push_back(
          {species, shapes_sought || !search.measures() ? search.skip_reason() : "no template in use holds for it",
           condition});
    }
  }
  for (const Proposal& extra : found.extras) {
    if (extra.property.species.size() > 1) add(extra);
  }
}

void require_observed_start(const features::GridOptions& given) {
  if (!given.points || given.start == 0) return;
  const double spacing = model::Grid{given.time.value(), *given.points}.spacing();
  if (const logic::Steps steps = logic::to_steps({given.start, given.start}, spacing); steps.first > steps.last)
    throw InputError(
        fmt::format("the start, {:g}, must be the time of an observation, and those are {:g} apart from time 0",
                    given.start, spacing),
        {at_fault(Setting::time)});
}

}  // namespace

std::size_t Synthesis::species_skipped() const {
  std::set<std::string_view> species;
  for (const properties::Skipped& next : skipped) species.insert(next.species);
  return species.size();
}

std::vector<properties::Measurements> Synthesis::measurements() const {
  std::vector<properties::Measurements> rows;
  for (const features::EnsembleSummary& summary : summaries) {
    if (!summary.figures.empty()) rows.push_back(summary.measurements());
  }
  return rows;
}

void Synthesis::append(Synthesis other) {
  for (properties::Property& property : other.properties) {
    const double time = property.time.value_or(other.horizon.time);
    property.time = time == horizon.time ? std::nullopt : std::optional(time);
  }
  properties.append_range(std::views::as_rvalue(other.properties));
  skipped.append_range(other.skipped);
  summaries.append_range(std::views::as_rvalue(other.summaries));
  counts.merge(other.counts);
  late_actions.species.merge(other.late_actions.species);
  late_actions.times.merge(other.late_actions.times);
  unreached.merge(other.unreached);
}

void Options::adopt(const properties::Setup& setup) {
  if (setup.recipe.time_given) grid.time = setup.time;
  grid.start = grid.time ? setup.start : 0;
  grid.points = setup.points;
  probability = setup.probability;
  threshold = setup.threshold;
  seed = setup.population.seed;
  time_unit = setup.time_unit;
  conditions = setup.conditions;
}

Synthesis synthesize(const sim::Arms& arms, const Options& options) {
  // A nudge is there to show rates. What the species do on their way back from it says nothing about the model.
  const auto is_about_behaviour = [](const Template& next) {
    return next.kind == "qualitative" || next.kind == "relation";
  };
  if (chosen_as(options.conditions, arms[0].condition) == sim::Stimulus::nudge &&
      std::ranges::any_of(options.templates, is_about_behaviour)) {
    Options fewer = options;
    std::erase_if(fewer.templates, is_about_behaviour);
    return fewer.templates.empty() ? Synthesis{} : synthesize(arms, fewer);
  }
  require_observed_start(options.grid);
  if (options.progress) options.progress("exploring", 0, options.species.size());
  const features::HorizonChoices choices = features::choose_horizons(arms, options.species, options.grid);
  Synthesis result{
      .horizon = {.points = options.grid.points}, .failure = choices.failure, .first_action = choices.first_action};
  for (const Template* next : qualitative_templates(options)) {
    std::string_view singular = next->description;
    if (singular.starts_with("{x} ")) singular.remove_prefix(singular.find(' ') + 1);
    if (next->rank) result.behaviours.push_back({next->id, std::string(singular), next->plural});
  }
  const bool guards_sought = std::ranges::contains(options.templates, "guard", &Template::kind);
  for (const sim::Arm& arm : arms) {
    const sim::EngineTraits& traits = arm.engine->traits();
    const auto nth = static_cast<std::size_t>(&arm - arms.data());
    std::vector<SpeciesSearch> searches;
    for (std::size_t i = 0; i < options.species.size(); ++i)
      searches.emplace_back(options.species[i], choices.columns[i], nth, SpeciesSearch::Stage::main, options, traits);
    for (std::size_t i = 0; i < options.species.size() && guards_sought; ++i) {
      const features::HorizonChoice& choice = choices.columns[i];
      if (!choice.second) continue;
      const SpeciesSearch::Stage stage =
          choice.longest() > choice.grid.time ? SpeciesSearch::Stage::late : SpeciesSearch::Stage::early;
      searches.emplace_back(options.species[i], choice, nth, stage, options, traits);
    }
    const PipelineResult found = run_pipeline(*arm.engine, options, searches);
    const std::span<const SpeciesSearch> whole = std::span(searches).first(options.species.size());
    gather(whole, found, arm.condition, options, result);
  }
  if (!has_chosen(options.conditions))
    result.dose_responses = features::dose_responses(result.measurements(), options.conditions);
  if (options.grid.time) return result;
  const features::TimeBySpecies horizons =
      synthesized_horizons(result.properties, result.horizon.time, options.conditions, arms[0].condition);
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
  if (!synthesis.conditions.empty()) document.setup.conditions = synthesis.conditions;
  document.setup.recipe.exercise = synthesis.exercise;
  document.setup.recipe.late_actions = synthesis.late_actions;
  for (const features::EnsembleSummary& summary : synthesis.summaries) {
    if (summary.condition == synthesis.summaries[0].condition)
      document.setup.recipe.analysed.push_back(summary.species);
  }
  document.measurements = synthesis.measurements();
  document.dose_responses = synthesis.dose_responses;
  document.properties = synthesis.properties;
  document.skipped = synthesis.skipped;
}

}  // namespace propsynth::synth
