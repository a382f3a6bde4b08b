#include "propsynth/synth/synthesize.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "pipeline.hpp"
#include "propsynth/error.hpp"

namespace propsynth::synth {
namespace {

/// The grid of most species; of equals, the longest and coarsest.
model::Grid commonest_grid(const std::vector<Job>& jobs) {
  model::Grid best;
  std::map<std::pair<double, std::size_t>, std::size_t> users;
  for (const Job& job : jobs) ++users[{-job.grid().time, job.grid().points}];
  const auto most = std::ranges::max_element(users, {}, [](const auto& entry) { return entry.second; });
  if (most != users.end()) best = {.time = -most->first.first, .points = most->first.second};
  return best;
}

void gather(const std::vector<Job>& jobs, const Yield& found, const std::string& condition, bool shapes_sought,
            Synthesis& result) {
  if (result.sketches.empty()) result.grid = commonest_grid(jobs);
  result.census.merge(found.census);
  const auto add = [&](const Proposal& proposal) {
    properties::Property& property = result.properties.emplace_back(proposal.property);
    property.condition = condition;
    if (!condition.empty()) property.id += '@' + condition;
    if (proposal.grid == result.grid) return;
    property.time = proposal.grid.time;
    property.points = proposal.grid.points;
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
    if (shape) own.insert(own.begin(), *shape);
    drop_implied(own, shape ? 1 : 0);
    std::ranges::for_each(own, add);
    result.sketches.emplace_back(job.sketch()).condition = condition;
    if (!shape && (shapes_sought || !mentioned.contains(species))) {
      result.skipped.push_back(
          {species, shapes_sought || !job.measures() ? job.obstacle() : "no template in use holds for it", condition});
    }
  }
  for (const Proposal& extra : found.extras) {
    if (extra.property.kind == "relation") add(extra);
  }
}

std::vector<model::Grid> grids_for(const sim::Arms& arms, const Options& options) {
  const auto is_open = [&](const std::string& species) { return !options.own_grids.contains(species); };
  std::vector<model::Grid> grids(options.species.size());
  if (std::ranges::any_of(options.species, is_open)) grids = choose_grids(arms, options.species, options.grid);
  for (std::size_t i = 0; i < grids.size(); ++i) {
    if (!is_open(options.species[i])) grids[i] = options.own_grids.at(options.species[i]);
  }
  return grids;
}

}  // namespace

std::size_t Synthesis::species_skipped() const {
  std::set<std::string_view> species;
  for (const properties::Skipped& next : skipped) species.insert(next.species);
  return species.size();
}

void Options::adopt(const properties::Setup& setup) {
  if (setup.recipe.time_given) grid.time = setup.time;
  if (setup.recipe.points_given) grid.points = setup.points;
  probability = setup.probability;
  threshold = setup.threshold;
  seed = setup.population.seed;
  time_unit = setup.time_unit;
}

Synthesis synthesize(const sim::Arms& arms, const Options& options) {
  if (options.progress) options.progress("exploring", 0, options.species.size());
  const std::vector<model::Grid> grids = grids_for(arms, options);
  Synthesis result;
  for (const sim::Arm& arm : arms) {
    std::vector<Job> jobs;
    jobs.reserve(grids.size());
    for (std::size_t i = 0; i < grids.size(); ++i) jobs.emplace_back(Probe{options.species[i], grids[i]}, options);
    const Yield found = run_pipeline(*arm.engine, options, jobs);
    gather(jobs, found, arm.condition, std::ranges::any_of(options.templates, &Template::is_shape), result);
  }
  return result;
}

void store(const Synthesis& synthesis, properties::Document& document) {
  if (synthesis.properties.empty()) {
    const properties::Skipped& first = synthesis.skipped.at(0);
    throw AnalysisError(fmt::format("no property could be certified; {}: {}", first.species, first.reason));
  }
  document.setup.time = synthesis.grid.time;
  document.setup.points = synthesis.grid.points;
  for (const Sketch& sketch : synthesis.sketches) {
    if (sketch.condition == synthesis.sketches[0].condition) document.setup.recipe.analysed.push_back(sketch.species);
  }
  document.properties = synthesis.properties;
  document.skipped = synthesis.skipped;
}

}  // namespace propsynth::synth
