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
double commonest_horizon(std::span<const Job> jobs) {
  std::map<double, std::size_t, std::greater<>> users;
  for (const Job& job : jobs) ++users[job.grid().time];
  const auto most = std::ranges::max_element(users, {}, [](const auto& entry) { return entry.second; });
  return most == users.end() ? 1 : most->first;
}

void gather(std::span<const Job> jobs, const Yield& found, const std::string& condition, bool shapes_sought,
            Synthesis& result) {
  if (result.sketches.empty()) result.horizon.time = commonest_horizon(jobs);
  result.census.merge(found.census);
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
  for (const Job& job : jobs) {
    const std::string& species = job.probe().column;
    const std::optional<Proposal>& shape = job.shape();
    std::vector<Proposal>& own = guards[species];
    std::ranges::stable_partition(own, [&](const Proposal& guard) { return guard.grid == job.grid(); });
    if (shape) own.insert(own.begin(), *shape);
    drop_implied(own, shape ? 1 : 0);
    std::ranges::for_each(own, add);
    result.sketches.emplace_back(job.sketch()).condition = condition;
    if (result.failure.empty()) result.failure = job.failure();
    if (!shape && (shapes_sought || !mentioned.contains(species))) {
      result.skipped.push_back(
          {species, shapes_sought || !job.measures() ? job.obstacle() : "no template in use holds for it", condition});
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
  const Outlooks outlooks = look_ahead(arms, options.species, options.grid);
  Synthesis result{.horizon = {.points = options.grid.points}, .failure = outlooks.failure};
  const bool guards_sought = std::ranges::contains(options.templates, "guard", &Template::kind);
  for (const sim::Arm& arm : arms) {
    const sim::Character character = arm.engine->character();
    std::vector<Job> jobs;
    for (std::size_t i = 0; i < options.species.size(); ++i)
      jobs.emplace_back(options.species[i], outlooks.columns[i], Job::Stage::main, options, character);
    for (std::size_t i = 0; i < options.species.size() && guards_sought; ++i) {
      const Outlook& outlook = outlooks.columns[i];
      if (!outlook.second) continue;
      const Job::Stage stage = outlook.longest() > outlook.grid.time ? Job::Stage::late : Job::Stage::early;
      jobs.emplace_back(options.species[i], outlook, stage, options, character);
    }
    const Yield found = run_pipeline(*arm.engine, options, jobs);
    const std::span<const Job> whole = std::span(jobs).first(options.species.size());
    gather(whole, found, arm.condition, std::ranges::any_of(options.templates, &Template::is_shape), result);
  }
  if (options.grid.time) return result;
  const TimeBySpecies horizons = synthesized_horizons(result.properties, result.horizon.time);
  for (const sim::Arm& arm : arms)
    result.unreached.merge(record_late_actions(*arm.engine, horizons, result.late_actions));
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
  for (const Sketch& sketch : synthesis.sketches) {
    if (sketch.condition == synthesis.sketches[0].condition) document.setup.recipe.analysed.push_back(sketch.species);
  }
  document.properties = synthesis.properties;
  document.skipped = synthesis.skipped;
}

}  // namespace propsynth::synth
