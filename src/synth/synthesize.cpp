#include "propsynth/synth/synthesize.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <set>

#include "guards.hpp"
#include "job.hpp"
#include "margins.hpp"
#include "propsynth/error.hpp"
#include "relations.hpp"
#include "sketching.hpp"

namespace propsynth::synth {
namespace {

constexpr std::size_t most_rounds = 7;

using Jobs = std::vector<Job*>;

template <typename Keep>
Jobs only(Jobs jobs, const Keep& keep) {
  std::erase_if(jobs, [&](const Job* job) { return job->finished() || !keep(*job); });
  return jobs;
}

std::vector<Probe> probes_of(const Jobs& jobs) {
  std::vector<Probe> probes;
  probes.reserve(jobs.size());
  for (const Job* job : jobs) probes.push_back(job->probe());
  return probes;
}

std::size_t most_bounds(const std::vector<Template>& templates) {
  std::size_t most = 0;
  for (const Template& next : templates) most = std::max(most, 2 * next.bands.size() + next.times.size());
  return most;
}

/// Takes all jobs through rounds of pilot, pool, fit and certification, with one integration a stage for as many
/// species as fit in memory.
class Pipeline {
 public:
  Pipeline(const sim::Engine& engine, const Options& options, Jobs jobs)
      : engine_(engine), options_(options), jobs_(std::move(jobs)) {}

  void run() {
    for (std::size_t round = 0; round < most_rounds && (first_unseen_ == 0 || budget_.allows_another); ++round) {
      budget_ = make_budget(claimed(), character_, most_bounds(options_.templates), first_unseen_ > 0);
      const Jobs pending = only(jobs_, [](const Job&) { return true; });
      const std::size_t samples = budget_.pool;
      std::uint64_t most_seen = 0;
      const std::vector<std::vector<std::size_t>> groups = chunks(probes_of(pending), samples);
      for (const std::vector<std::size_t>& indices : groups) {
        Jobs chunk;
        for (const std::size_t i : indices) chunk.push_back(pending[i]);
        study(only(chunk, [](const Job& job) { return !job.profile(); }));
        chunk = only(chunk, [](const Job& job) { return job.profile().has_value(); });
        std::vector<Entry> entries = propose(chunk, samples);
        if (&indices == &groups.back()) add_relations(entries);
        most_seen = std::max(most_seen, certify(std::move(entries)));
      }
      first_unseen_ += most_seen;
    }
  }

  [[nodiscard]] const smc::Census& census() const { return census_; }
  /// The certified guards and relations.
  [[nodiscard]] const std::vector<Proposal>& extras() const { return extras_; }

 private:
  /// A proposal that waits for certification.
  struct Entry {
    Proposal proposal;
    Job* shape_of = nullptr;  ///< Only a shape gets another try.
  };

  [[nodiscard]] smc::Settings claimed() const {
    return {.probability = options_.probability,
            .threshold = options_.threshold,
            .least_samples = character_.samples ? 1 : smc::Settings{}.least_samples};
  }

  void announce(std::string_view stage) const {
    if (options_.progress) options_.progress(stage, std::ranges::count_if(jobs_, &Job::finished), jobs_.size());
  }

  smc::Census sample(sim::Purpose purpose, std::size_t count, std::size_t most_failed, const Jobs& jobs,
                     const Receiver& receive) {
    announce("simulating");
    smc::Census census = observe(engine_, purpose, count, probes_of(jobs), receive, [&](const smc::Census& so_far) {
      announce(fmt::format("simulating {} of {} samples", so_far.samples, count));
      return so_far.failed <= most_failed;
    });
    // Each run starts again from sample 0, so the counts do not add up. Keep the first of the largest kind of run.
    if (census_.samples <= pilot_samples && census.samples > census_.samples) census_ = census;
    return census;
  }

  void study(const Jobs& jobs) {
    if (jobs.empty()) return;
    std::vector curves(jobs.size(), std::vector<std::vector<double>>(pilot_samples));
    const smc::Census census = sample(sim::Purpose::pilot, pilot_samples, pilot_samples, jobs,
                                      [&](std::size_t job, std::size_t sample, Curve curve) {
                                        curves[job][sample].assign(curve.begin(), curve.end());
                                      });
    tbb::parallel_for(std::size_t{0}, jobs.size(),
                      [&](std::size_t i) { jobs[i]->study(std::move(curves[i]), census.first_failure, character_); });
  }

  std::vector<Entry> propose(const Jobs& jobs, std::size_t samples) {
    if (jobs.empty()) return {};

    std::vector<Pool> pools;
    pools.reserve(jobs.size());
    for (const Job* job : jobs) pools.emplace_back(job->probe().grid, samples, job->profile().value());
    const smc::Census census =
        sample(sim::Purpose::fit, samples, budget_.forgiven, jobs,
               [&](std::size_t job, std::size_t sample, Curve curve) { pools[job].set(sample, curve); });
    if (census.samples < samples) {
      // Failing samples are slow, so the pool was given up as soon as the longest horizon was seen to be too long.
      for (std::size_t i = 0; i < jobs.size(); ++i)
        jobs[i]->retreat(std::span(pools[i].lengths()).first(census.samples), census.first_failure);
      return {};
    }
    // Apart from the fitting, which may have to wait for the classifier to load.
    tbb::parallel_for(std::size_t{0}, jobs.size(), [&](std::size_t i) { pools[i].seal(); });
    announce("fitting");
    std::vector<std::vector<Entry>> by_job(jobs.size());
    tbb::parallel_for(std::size_t{0}, jobs.size(), [&](std::size_t i) {
      Job& job = *jobs[i];
      if (std::optional<Proposal> shape = job.propose(pools[i], budget_.forgiven, census.first_failure))
        by_job[i].push_back({std::move(*shape), &job});
      if (const std::optional<Measures>& measures = job.measures(); measures && !guarded_.contains(&job)) {
        for (Proposal& guard : propose_guards(*measures, options_)) by_job[i].push_back({std::move(guard)});
      }
    });
    std::vector<Entry> entries;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      if (jobs[i]->measures()) guarded_.insert(jobs[i]);
      std::ranges::move(by_job[i], std::back_inserter(entries));
    }
    return entries;
  }

  /// Once, when there are first measurements to relate.
  void add_relations(std::vector<Entry>& entries) {
    if (guarded_.empty() || std::exchange(related_, true)) return;
    std::vector<const Measures*> measures;
    for (const Job* job : jobs_) {
      const std::optional<Measures>& own = job->measures();
      measures.push_back(own ? &*own : nullptr);
    }
    for (Proposal& relation : propose_relations(measures, options_)) entries.push_back({std::move(relation)});
  }

  /// Returns how many fresh samples that used up.
  std::uint64_t certify(std::vector<Entry> entries) {
    announce("certifying");
    std::vector<smc::Claim> claims;
    for (const auto& [proposal, shape_of] : entries) {
      smc::Claim& claim = claims.emplace_back(smc::Claim{proposal.formula, proposal.grid, budget_.certification});
      // Bounds around a whole pool pass quickly unless something is amiss.
      if (shape_of == nullptr) claim.test.most_samples /= 8;
    }
    const smc::Findings findings = smc::test_claims(engine_, sim::Purpose::certify, first_unseen_, claims);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      auto& [proposal, shape_of] = entries[i];
      const smc::Evidence& evidence = findings.evidence[i];
      // The file claims the user's probability, so that is what its evidence is about.
      if (evidence.verdict == smc::Verdict::holds)
        proposal.property.evidence = smc::weigh(claimed(), evidence.samples, evidence.satisfied);
      if (shape_of != nullptr) {
        shape_of->hear(std::move(proposal), evidence);
      } else if (proposal.property.evidence) {
        extras_.push_back(std::move(proposal));
      }
    }
    return findings.census.samples;
  }

  const sim::Engine& engine_;
  const sim::Character character_ = engine_.character();
  const Options& options_;
  Budget budget_;
  Jobs jobs_;
  std::uint64_t first_unseen_ = 0;  ///< Of the certification samples: a second attempt must not reuse them.
  smc::Census census_;
  std::set<const Job*> guarded_;
  bool related_ = false;
  std::vector<Proposal> extras_;
};

/// The grid of most species; of equals, the longest and coarsest.
model::Grid commonest_grid(const std::vector<Job>& jobs) {
  model::Grid best;
  std::map<std::pair<double, std::size_t>, std::size_t> users;
  for (const Job& job : jobs) ++users[{-job.grid().time, job.grid().points}];
  const auto most = std::ranges::max_element(users, {}, [](const auto& entry) { return entry.second; });
  if (most != users.end()) best = {.time = -most->first.first, .points = most->first.second};
  return best;
}

void gather(const std::vector<Job>& jobs, const Pipeline& pipeline, const std::string& condition, bool shapes_sought,
            Synthesis& result) {
  if (result.sketches.empty()) result.grid = commonest_grid(jobs);
  result.census.merge(pipeline.census());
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
  for (const Proposal& extra : pipeline.extras()) {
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
  for (const Proposal& extra : pipeline.extras()) {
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

Synthesis synthesize(const sim::Arms& arms, const Options& options) {
  if (options.progress) options.progress("exploring", 0, options.species.size());
  const std::vector<model::Grid> grids = grids_for(arms, options);
  Synthesis result;
  for (const sim::Arm& arm : arms) {
    std::vector<Job> jobs;
    Jobs all;
    jobs.reserve(grids.size());
    for (std::size_t i = 0; i < grids.size(); ++i)
      all.push_back(&jobs.emplace_back(Probe{options.species[i], grids[i]}, options));
    Pipeline pipeline(*arm.engine, options, std::move(all));
    pipeline.run();
    gather(jobs, pipeline, arm.condition, std::ranges::any_of(options.templates, &Template::is_shape), result);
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
