#include "pipeline.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <set>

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

class Pipeline {
 public:
  Pipeline(const sim::Engine& engine, const Options& options, std::span<Job> jobs)
      : engine_(engine), options_(options) {
    for (Job& job : jobs) jobs_.push_back(&job);
  }

  Yield run() && {
    for (std::size_t round = 0; round < most_rounds && (first_unseen_ == 0 || budget_.allows_another); ++round) {
      const Jobs pending = only(jobs_, [](const Job&) { return true; });
      budget_ = make_budget(claimed(), character_, most_bounds(options_.templates),
                            first_unseen_ > 0 ? samples_that_fit(probes_of(pending)) : 0);
      const bool is_last = round + 1 == most_rounds || !budget_.allows_another;
      const std::size_t samples = budget_.pool;
      std::uint64_t most_seen = 0;
      const std::vector<std::vector<std::size_t>> groups = chunks(probes_of(pending), samples);
      for (const std::vector<std::size_t>& indices : groups) {
        Jobs chunk;
        for (const std::size_t i : indices) chunk.push_back(pending[i]);
        study(only(chunk, [](const Job& job) { return !job.profile(); }));
        chunk = only(chunk, [](const Job& job) { return job.profile().has_value(); });
        std::vector<Entry> entries = propose(chunk, samples);
        if (&indices == &groups.back()) add_relations(entries, is_last);
        most_seen = std::max(most_seen, certify(std::move(entries)));
      }
      first_unseen_ += most_seen;
    }
    return {census_, std::move(extras_)};
  }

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

  smc::Census sample(sim::Purpose purpose, std::size_t count, const Jobs& jobs, const Receiver& receive) {
    announce("simulating");
    smc::Census census = observe(engine_, purpose, count, probes_of(jobs), receive, [&](const smc::Census& so_far) {
      announce(fmt::format("simulating {} of {} samples", so_far.samples, count));
      if (purpose == sim::Purpose::pilot) return true;
      // A chosen horizon can be shortened at a hint, but a given one is refused only on the full count.
      return options_.grid.time ? so_far.failed <= budget_.forgiven
                                : !budget_.will_be_exceeded(so_far.samples, so_far.failed);
    });
    // Each run starts again from sample 0, so the counts do not add up. Keep the first of the largest kind of run.
    if (census_.samples <= pilot_samples && census.samples > census_.samples) census_ = census;
    return census;
  }

  void study(const Jobs& jobs) {
    if (jobs.empty()) return;
    std::vector curves(jobs.size(), std::vector<Observed>(pilot_samples));
    const smc::Census census =
        sample(sim::Purpose::pilot, pilot_samples, jobs,
               [&](std::size_t job, std::size_t sample, Observed seen) { curves[job][sample] = std::move(seen); });
    tbb::parallel_for(std::size_t{0}, jobs.size(),
                      [&](std::size_t i) { jobs[i]->study(std::move(curves[i]), census.first_failure, character_); });
  }

  std::vector<Entry> propose(const Jobs& jobs, std::size_t samples) {
    if (jobs.empty()) return {};

    std::vector<Pool> pools;
    pools.reserve(jobs.size());
    for (const Job* job : jobs) pools.emplace_back(job->probe().grid, samples, job->profile().value());
    const smc::Census census =
        sample(sim::Purpose::fit, samples, jobs,
               [&](std::size_t job, std::size_t sample, Observed seen) { pools[job].set(sample, std::move(seen)); });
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
      if (std::optional<Proposal> shape = job.propose(pools[i], budget_, census.first_failure))
        by_job[i].push_back({std::move(*shape), &job});
      if (job.measures() && !guarded_.contains(&job)) {
        for (Proposal& guard : job.guards()) by_job[i].push_back({std::move(guard)});
      }
    });
    std::vector<Entry> entries;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      if (jobs[i]->measures()) guarded_.insert(jobs[i]);
      std::ranges::move(by_job[i], std::back_inserter(entries));
    }
    return entries;
  }

  /// Once, when no species still waits to be measured.
  void add_relations(std::vector<Entry>& entries, bool is_last_round) {
    const bool some_wait = !only(jobs_, [](const Job& job) { return !job.measures(); }).empty();
    if ((some_wait && !is_last_round) || std::exchange(related_, true)) return;
    std::vector<const Measures*> measures;
    for (const Job* job : jobs_) {
      const std::optional<Measures>& own = job->measures();
      measures.push_back(own && job->probe().start == 0 ? &*own : nullptr);
    }
    for (Proposal& relation : propose_relations(measures, options_)) entries.push_back({std::move(relation)});
  }

  /// Returns how many fresh samples that used up.
  std::uint64_t certify(std::vector<Entry> entries) {
    announce("certifying");
    std::vector<smc::Claim> claims;
    claims.reserve(entries.size());
    for (const auto& [proposal, shape_of] : entries)
      claims.push_back({proposal.formula,
                        {proposal.grid.time, options_.grid.points},
                        shape_of != nullptr ? budget_.certification : budget_.guard_certification,
                        true});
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

}  // namespace

Yield run_pipeline(const sim::Engine& engine, const Options& options, std::span<Job> jobs) {
  return Pipeline(engine, options, jobs).run();
}

}  // namespace propsynth::synth
