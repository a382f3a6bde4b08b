#include "propsynth/synth/synthesize.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

#include "job.hpp"
#include "margins.hpp"

namespace propsynth::synth {
namespace {

constexpr std::size_t pilot_samples = 32;
constexpr std::size_t most_rounds = 5;
constexpr std::size_t refit_growth = 3;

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

  smc::Census run() {
    const std::size_t first_size = pool_size({.probability = options_.probability, .threshold = options_.threshold},
                                             most_bounds(options_.templates));
    for (std::size_t round = 0; round < most_rounds; ++round) {
      const Jobs pending = only(jobs_, [](const Job&) { return true; });
      const std::size_t samples = first_size * (first_unseen_ == 0 ? 1 : refit_growth);
      std::uint64_t most_seen = 0;
      for (const std::vector<std::size_t>& indices : chunks(probes_of(pending), samples)) {
        Jobs chunk;
        for (const std::size_t i : indices) chunk.push_back(pending[i]);
        study(only(chunk, [](const Job& job) { return !job.profile(); }));
        chunk = only(chunk, [](const Job& job) { return job.profile().has_value(); });
        if (!chunk.empty()) most_seen = std::max(most_seen, certify(chunk, propose(chunk, samples)));
      }
      first_unseen_ += most_seen;
    }
    return census_;
  }

 private:
  void announce(std::string_view stage) const {
    if (options_.progress) options_.progress(stage, std::ranges::count_if(jobs_, &Job::finished), jobs_.size());
  }

  smc::Census sample(sim::Purpose purpose, std::size_t count, const Jobs& jobs, const Receiver& receive) {
    announce("simulating");
    smc::Census census = observe(engine_, purpose, count, probes_of(jobs), receive);
    // Each run starts again from sample 0, so the counts do not add up. Keep the first of the largest kind of run.
    if (census_.samples <= pilot_samples && census.samples > census_.samples) census_ = census;
    return census;
  }

  void study(const Jobs& jobs) {
    if (jobs.empty()) return;
    std::vector curves(jobs.size(), std::vector<std::vector<double>>(pilot_samples));
    const smc::Census census =
        sample(sim::Purpose::pilot, pilot_samples, jobs, [&](std::size_t job, std::size_t sample, Curve curve) {
          curves[job][sample].assign(curve.begin(), curve.end());
        });
    tbb::parallel_for(std::size_t{0}, jobs.size(),
                      [&](std::size_t i) { jobs[i]->study(std::move(curves[i]), census.first_failure); });
  }

  std::vector<std::optional<smc::Claim>> propose(const Jobs& jobs, std::size_t samples) {
    std::vector<Pool> pools;
    pools.reserve(jobs.size());
    for (const Job* job : jobs) pools.emplace_back(job->probe().grid, samples, *job->profile());
    const smc::Census census =
        sample(sim::Purpose::fit, samples, jobs,
               [&](std::size_t job, std::size_t sample, Curve curve) { pools[job].set(sample, curve); });
    // Apart from the fitting, which may have to wait for the classifier to load.
    tbb::parallel_for(std::size_t{0}, jobs.size(), [&](std::size_t i) { pools[i].seal(); });
    announce("fitting");
    std::vector<std::optional<smc::Claim>> claims(jobs.size());
    tbb::parallel_for(std::size_t{0}, jobs.size(),
                      [&](std::size_t i) { claims[i] = jobs[i]->propose(pools[i], census.first_failure); });
    return claims;
  }

  /// Returns how many fresh samples that used up.
  std::uint64_t certify(const Jobs& jobs, std::vector<std::optional<smc::Claim>> proposals) {
    announce("certifying");
    Jobs claimants;
    std::vector<smc::Claim> claims;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      if (!proposals[i]) continue;
      claimants.push_back(jobs[i]);
      claims.push_back(std::move(*proposals[i]));
    }
    const smc::Findings findings = smc::test_claims(engine_, sim::Purpose::certify, first_unseen_, claims);
    for (std::size_t i = 0; i < claimants.size(); ++i) claimants[i]->hear(findings.evidence[i]);
    return findings.census.samples;
  }

  const sim::Engine& engine_;
  const Options& options_;
  Jobs jobs_;
  std::uint64_t first_unseen_ = 0;  ///< Of the certification samples: a second attempt must not reuse them.
  smc::Census census_;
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

Synthesis gather(const std::vector<Job>& jobs, smc::Census census) {
  Synthesis result{.grid = commonest_grid(jobs), .census = std::move(census)};
  for (const Job& job : jobs) {
    const std::string& species = job.probe().column;
    const model::Grid grid = job.grid();
    const Profile profile = job.profile().value_or(Profile{});
    result.sketches.push_back({.species = species, .grid = grid, .curve = profile.typical, .moves = profile.moves});
    if (!job.property()) {
      result.skipped.push_back({.species = species, .reason = job.obstacle()});
      continue;
    }
    properties::Property& property = result.properties.emplace_back(*job.property());
    if (grid == result.grid) continue;
    property.time = grid.time;
    property.points = grid.points;
  }
  return result;
}

}  // namespace

Synthesis synthesize(const sim::Engine& engine, const Options& options) {
  if (options.forced_template) find_template(options.templates, *options.forced_template);
  if (options.progress) options.progress("exploring", 0, options.species.size());
  const std::vector<model::Grid> grids = choose_grids(engine, options.species, options.grid);
  std::vector<Job> jobs;
  Jobs all;
  jobs.reserve(grids.size());
  for (std::size_t i = 0; i < grids.size(); ++i)
    all.push_back(&jobs.emplace_back(Probe{options.species[i], grids[i]}, options));
  smc::Census census = Pipeline(engine, options, std::move(all)).run();
  return gather(jobs, std::move(census));
}

}  // namespace propsynth::synth
