#include "pipeline.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <set>

#include "propsynth/features/summarize.hpp"
#include "synth/measured/relations.hpp"
#include "synth/stated/qualitative.hpp"
#include "synth/stated/ranges.hpp"

namespace propsynth::synth {
namespace {

constexpr std::size_t most_rounds = 7;

using Searches = std::vector<SpeciesSearch*>;

template <typename Keep>
Searches only(Searches searches, const Keep& keep) {
  std::erase_if(searches, [&](const SpeciesSearch* search) { return search->finished() || !keep(*search); });
  return searches;
}

std::vector<features::Probe> probes_of(const Searches& searches) {
  std::vector<features::Probe> probes;
  probes.reserve(searches.size());
  for (const SpeciesSearch* search : searches) probes.push_back(search->probe());
  return probes;
}

std::size_t most_bounds(const std::vector<Template>& templates) {
  std::size_t most = 0;
  for (const Template& next : templates) most = std::max(most, 2 * next.bands.size() + next.times.size());
  return most;
}

class Pipeline {
 public:
  Pipeline(const sim::Engine& engine, const Options& options, std::span<SpeciesSearch> searches)
      : engine_(engine), options_(options) {
    for (SpeciesSearch& search : searches) searches_.push_back(&search);
  }

  PipelineResult run() && {
    for (std::size_t round = 0; round < most_rounds && (first_unseen_ == 0 || budget_.allows_another); ++round) {
      const Searches pending = only(searches_, [](const SpeciesSearch&) { return true; });
      budget_ = make_budget(claimed(), traits_, most_bounds(options_.templates),
                            first_unseen_ > 0 ? features::samples_that_fit(probes_of(pending)) : 0);
      const bool is_last = round + 1 == most_rounds || !budget_.allows_another;
      const std::size_t samples = budget_.pool;
      std::uint64_t most_seen = 0;
      const std::vector<std::vector<std::size_t>> groups = features::chunks(probes_of(pending), samples);
      for (const std::vector<std::size_t>& indices : groups) {
        Searches chunk;
        for (const std::size_t i : indices) chunk.push_back(pending[i]);
        learn_profile(only(chunk, [](const SpeciesSearch& search) { return !search.profile(); }));
        chunk = only(chunk, [](const SpeciesSearch& search) { return search.profile().has_value(); });
        std::vector<Entry> entries = propose(chunk, samples);
        if (&indices == &groups.back()) add_settled(entries, is_last);
        most_seen = std::max(most_seen, certify(std::move(entries)));
      }
      first_unseen_ += most_seen;
    }
    return {counts_, std::move(extras_)};
  }

 private:
  /// A proposal that waits for certification.
  struct Entry {
    Proposal proposal;
    SpeciesSearch* shape_of = nullptr;  ///< Only a shape gets another try.
  };

  [[nodiscard]] smc::Settings claimed() const {
    return {.probability = options_.probability,
            .threshold = options_.threshold,
            .least_samples = traits_.recorded ? 1 : smc::Settings{}.least_samples};
  }

  void announce(std::string_view stage) const {
    if (options_.progress)
      options_.progress(stage, std::ranges::count_if(searches_, &SpeciesSearch::finished), searches_.size());
  }

  smc::SampleCounts sample(sim::Purpose purpose, std::size_t count, const Searches& searches,
                           const features::Receiver& receive) {
    announce("simulating");
    smc::SampleCounts counts =
        features::observe(engine_, purpose, count, probes_of(searches), receive, [&](const smc::SampleCounts& so_far) {
          announce(fmt::format("simulating {} of {} samples", so_far.samples, count));
          if (purpose == sim::Purpose::pilot) return true;
          // A chosen horizon can be shortened at a hint, but a given one is refused only on the full count.
          return options_.grid.time ? so_far.failed <= budget_.forgiven
                                    : !budget_.will_be_exceeded(so_far.samples, so_far.failed);
        });
    // Each run starts again from sample 0, so the counts do not add up. Keep the first of the largest kind of run.
    if (counts_.samples <= features::pilot_samples && counts.samples > counts_.samples) counts_ = counts;
    return counts;
  }

  void learn_profile(const Searches& searches) {
    if (searches.empty()) return;
    std::vector curves(searches.size(), std::vector<Observed>(features::pilot_samples));
    const smc::SampleCounts counts = sample(
        sim::Purpose::pilot, features::pilot_samples, searches,
        [&](std::size_t search, std::size_t sample, Observed seen) { curves[search][sample] = std::move(seen); });
    tbb::parallel_for(std::size_t{0}, searches.size(), [&](std::size_t i) {
      searches[i]->learn_profile(std::move(curves[i]), counts.first_failure, traits_);
    });
  }

  std::vector<Entry> propose(const Searches& searches, std::size_t samples) {
    if (searches.empty()) return {};

    std::vector<Pool> pools;
    pools.reserve(searches.size());
    for (const SpeciesSearch* search : searches)
      pools.emplace_back(search->probe().grid, samples, search->profile().value());
    const smc::SampleCounts counts = sample(
        sim::Purpose::fit, samples, searches,
        [&](std::size_t search, std::size_t sample, Observed seen) { pools[search].set(sample, std::move(seen)); });
    if (counts.samples < samples) {
      // Failing samples are slow, so the pool was given up as soon as the longest horizon was seen to be too long.
      for (std::size_t i = 0; i < searches.size(); ++i)
        searches[i]->shorten_horizon(std::span(pools[i].lengths()).first(counts.samples), counts.first_failure);
      return {};
    }
    // Apart from the fitting, which may have to wait for the classifier to load.
    tbb::parallel_for(std::size_t{0}, searches.size(), [&](std::size_t i) { pools[i].seal(); });
    announce("fitting");
    std::vector<std::vector<Entry>> by_search(searches.size());
    tbb::parallel_for(std::size_t{0}, searches.size(), [&](std::size_t i) {
      SpeciesSearch& search = *searches[i];
      if (std::optional<Proposal> shape = search.propose(pools[i], budget_, counts.first_failure))
        by_search[i].push_back({std::move(*shape), &search});
      if (search.measures() && !guarded_.contains(&search)) {
        for (Proposal& guard : search.guards()) by_search[i].push_back({std::move(guard)});
      }
    });
    std::vector<Entry> entries;
    for (std::size_t i = 0; i < searches.size(); ++i) {
      if (searches[i]->measures()) guarded_.insert(searches[i]);
      std::ranges::move(by_search[i], std::back_inserter(entries));
    }
    return entries;
  }

  /// Adds what needs the horizons of all species: once, when none still waits to be measured.
  void add_settled(std::vector<Entry>& entries, bool is_last_round) {
    const bool some_wait = !only(searches_, [](const SpeciesSearch& search) { return !search.measures(); }).empty();
    if ((some_wait && !is_last_round) || std::exchange(related_, true)) return;
    std::vector<const Measures*> measures;
    std::vector<Settled> settled;
    for (const SpeciesSearch* search : searches_) {
      const std::optional<Measures>& own = search->measures();
      measures.push_back(own && search->probe().start == options_.grid.start ? &*own : nullptr);
      if (search->stage() == SpeciesSearch::Stage::main)
        settled.push_back({search->probe().column, search->grid(),
                           measures.back() != nullptr ? measures.back()->profile : nullptr, options_.grid.start});
    }
    for (Proposal& relation : propose_relations(measures, options_)) {
      if (const double start = options_.grid.start; start > 0)
        relation = counted_from(start, std::move(relation), settled[0].grid, options_.time_unit);
      entries.push_back({std::move(relation)});
    }
    for (Proposal& guard : propose_ranges(engine_, settled, budget_.distinct, options_))
      entries.push_back({std::move(guard)});
    for (Proposal& statement : propose_qualitative(engine_, settled, options_))
      entries.push_back({std::move(statement)});
  }

  /// Returns how many fresh samples that used up.
  std::uint64_t certify(std::vector<Entry> entries) {
    announce("certifying");
    std::vector<smc::Claim> claims;
    claims.reserve(entries.size());
    for (const auto& [proposal, shape_of] : entries)
      claims.emplace_back(claim_of(proposal.formula, proposal.grid.time, options_, traits_)).test =
          shape_of != nullptr ? budget_.certification : budget_.guard_certification;
    const smc::TestResults findings = smc::test_claims(engine_, sim::Purpose::certify, first_unseen_, claims);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      auto& [proposal, shape_of] = entries[i];
      const smc::Evidence& evidence = findings.evidence[i];
      // The file claims the user's probability, so that is what its evidence is about.
      if (evidence.verdict == smc::Verdict::holds)
        proposal.property.evidence = smc::weigh(claimed(), evidence.samples, evidence.satisfied);
      if (shape_of != nullptr) {
        shape_of->record_certification(std::move(proposal), evidence);
      } else if (proposal.property.evidence) {
        extras_.push_back(std::move(proposal));
      }
    }
    return findings.counts.samples;
  }

  const sim::Engine& engine_;
  const sim::EngineTraits& traits_ = engine_.traits();
  const Options& options_;
  Budget budget_;
  Searches searches_;
  std::uint64_t first_unseen_ = 0;  ///< Of the certification samples: a second attempt must not reuse them.
  smc::SampleCounts counts_;
  std::set<const SpeciesSearch*> guarded_;
  bool related_ = false;
  std::vector<Proposal> extras_;
};

}  // namespace

PipelineResult run_pipeline(const sim::Engine& engine, const Options& options, std::span<SpeciesSearch> searches) {
  return Pipeline(engine, options, searches).run();
}

}  // namespace propsynth::synth
