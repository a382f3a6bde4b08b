#include "qualitative.hpp"

#include <atomic>

#include "propsynth/error.hpp"
#include "propsynth/smc/evaluate.hpp"

namespace propsynth::synth {
namespace {

/// More would bury the species' own behaviours.
constexpr std::size_t most_pair_statements = 10;
/// Nearly all candidates fail on this many samples, and are then not tried on the rest.
constexpr std::uint64_t screening_samples = 4;

/// A statement has to outlive a refit that moves each constant of the rate laws by up to this share.
constexpr double refit_spread = 0.03;

struct Trial {
  const Template* from;
  const Grade* grade;
  std::vector<const Settled*> about;

  [[nodiscard]] Holes holes() const {
    return species_holes(about[0]->species, about.size() > 1 ? about[1]->species : "", about[0]->start);
  }
  [[nodiscard]] model::Grid grid() const {
    return std::max(about.front()->grid, about.back()->grid, [](auto a, auto b) { return a.time < b.time; });
  }

  [[nodiscard]] Proposal proposal() const {
    std::vector<std::string> species;
    for (const Settled* next : about) species.push_back(next->species);
    return make_proposal(*from, std::move(species), holes().formula(grade->formula).value(), grid(),
                         holes().words(from->description).value());
  }
};

/// Keeps the trials whose room every pilot sample has, or whose formula enough of them satisfy. Samples that fail to
/// integrate do not count.
std::vector<Trial> satisfied(std::vector<Trial> trials, std::string Grade::*formula, const sim::Engine& engine,
                             const Options& options) {
  if (trials.empty()) return {};
  smc::Query query{.accuracy = sim::accuracy_for(sim::Purpose::pilot)};
  for (const Trial& trial : trials)
    query.claims.push_back(
        claim_of(trial.holes().formula(trial.grade->*formula).value(), trial.grid().time, options, engine.traits()));
  const smc::Evaluator evaluator(engine, std::move(query));
  // A stale value only wastes work.
  std::vector<std::atomic<bool>> has_failed(trials.size());
  std::vector<double> failures(trials.size());
  const auto receive = [&](const smc::Evaluations& next) {
    for (std::size_t sample = 0; sample < next.counts.samples; ++sample) {
      for (std::size_t i = 0; i < trials.size() && next.failures[sample].empty(); ++i) {
        const double forgiven = formula == &Grade::room ? 0 : trials[i].grade->forgiven * features::pilot_samples;
        if (next.satisfied[sample][i] == 0 && ++failures[i] > forgiven) has_failed[i] = true;
      }
    }
    return true;
  };
  const smc::Receiver receiver{receive, [&](std::size_t i) { return !has_failed[i]; }};
  evaluator.evaluate({sim::Purpose::pilot, 0, screening_samples}, receiver);
  evaluator.evaluate({sim::Purpose::pilot, screening_samples, features::pilot_samples - screening_samples}, receiver);
  std::vector<Trial> kept;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    if (!has_failed[i]) kept.push_back(std::move(trials[i]));
  }
  return kept;
}

/// Tells which trials hold with room to spare: by their stricter formulas, and when the model's constants are nudged.
class RoomTest {
 public:
  RoomTest(const sim::Engine& engine, const Options& options) : engine_(engine), options_(options) {}

  /// Of one template about the same species, it keeps the first grade.
  std::vector<Trial> passed(std::vector<Trial> trials) {
    trials = satisfied(std::move(trials), &Grade::room, engine_, options_);
    // A jump process has shown its room in its own noise, and costs too much to run again.
    if (!trials.empty() && engine_.traits().is_model && !engine_.traits().may_be_noisy()) {
      try {
        if (!refitted_) refitted_ = engine_.with_varied_constants(refit_spread);
        trials = satisfied(trials, &Grade::formula, *refitted_, options_);
      } catch (const AnalysisError&) {
        // Some nudged models cannot be set up, as when they have no steady state, which says nothing of the trials.
        refitted_.reset();
      }
    }
    const auto [first, last] =
        std::ranges::unique(trials, {}, [](const Trial& trial) { return std::pair(trial.from, trial.about); });
    trials.erase(first, last);
    return trials;
  }

 private:
  const sim::Engine& engine_;
  const Options& options_;
  std::shared_ptr<const sim::Engine> refitted_;
};

void add_trials(const Template& from, const std::vector<const Settled*>& about, std::vector<Trial>& trials) {
  for (const Grade& grade : from.grades) trials.push_back({&from, &grade, about});
}

/// The strongest responses come first, since only a few pairs are kept.
std::vector<Trial> pair_trials(std::span<const Settled> all, const std::map<const Settled*, std::string>& behaviours,
                               const Options& options) {
  std::vector<Trial> trials;
  for (const Template* from : qualitative_templates(options)) {
    const auto takes_part = [&](const Settled& species) {
      const auto found = behaviours.find(&species);
      return species.suits(*from, options) &&
             (options.forced || (found != behaviours.end() && std::ranges::contains(from->between, found->second)));
    };
    for (const Pair& pair : options.pairs) {
      const Settled& a = all[pair.first];
      const Settled& b = all[pair.second];
      if (from->between.empty() || !takes_part(a) || !takes_part(b)) continue;
      add_trials(*from, {&a, &b}, trials);
      add_trials(*from, {&b, &a}, trials);
    }
  }
  std::ranges::stable_sort(trials, std::greater(), [](const Trial& trial) {
    return std::min(trial.about[0]->profile->range, trial.about[1]->profile->range);
  });
  constexpr std::size_t trials_per_statement = 6;
  if (trials.size() > trials_per_statement * most_pair_statements)
    trials.erase(trials.begin() + trials_per_statement * most_pair_statements, trials.end());
  return trials;
}

}  // namespace

std::vector<const Template*> qualitative_templates(const Options& options) {
  std::vector<const Template*> found;
  for (const Template& next : options.templates) {
    if (!next.grades.empty()) found.push_back(&next);
  }
  std::ranges::stable_sort(found, {}, [](const Template* next) { return next->rank.value_or(SIZE_MAX); });
  return found;
}

std::vector<Proposal> propose_qualitative(const sim::Engine& engine, std::span<const Settled> all,
                                          const Options& options) {
  const std::vector<const Template*> templates = qualitative_templates(options);
  std::vector<Trial> trials;
  for (const Settled& species : all) {
    for (const Template* from : templates) {
      if (from->between.empty() && species.suits(*from, options)) add_trials(*from, {&species}, trials);
    }
  }
  RoomTest test(engine, options);
  std::vector<Proposal> proposals;
  std::map<const Settled*, std::string> behaviours;
  for (const Trial& trial : test.passed(std::move(trials))) {
    if (!trial.from->rank || behaviours.emplace(trial.about[0], trial.from->id).second)
      proposals.push_back(trial.proposal());
  }
  const std::size_t most = proposals.size() + most_pair_statements;
  for (const Trial& trial : test.passed(pair_trials(all, behaviours, options))) {
    if (proposals.size() < most) proposals.push_back(trial.proposal());
  }
  return proposals;
}

}  // namespace propsynth::synth
