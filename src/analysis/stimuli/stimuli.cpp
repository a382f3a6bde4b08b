#include "propsynth/analysis/stimuli.hpp"
#include "propsynth/model/select.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "analysis/coverage/detector.hpp"
#include "attractors.hpp"
#include "candidates.hpp"
#include "preview.hpp"
#include "propsynth/error.hpp"
#include "propsynth/properties/conditions.hpp"

namespace propsynth::analysis {
namespace {

/// Each condition costs about as much time and room as the model without it.
constexpr std::size_t most_input_conditions = 3;
constexpr std::size_t most_nudges = 2;
// The shares of the rates that must be unexercised for nudges to be tried, that a nudge must gain, and that inputs must
// gain to be kept at both of their sizes.
constexpr double least_unexercised_share = 0.08;
constexpr double least_nudge_share = 0.04;
constexpr double main_input_share = 0.25;

struct Candidate {
  sim::Condition condition;
  Witnesses witnesses;
  std::size_t family = 0;  ///< Those of one family differ only in size.
};

class StimulusSearch {
 public:
  StimulusSearch(synth::Synthesis& synthesis, const model::Model& model, const sim::Arms& arms,
                 const properties::Setup& setup, const synth::Options& options, const StimulusOptions& stimuli,
                 std::vector<std::size_t> rates)
      : synthesis_(synthesis),
        model_(model),
        arms_(arms),
        setup_(setup),
        options_(options),
        stimuli_(stimuli),
        rates_(std::move(rates)),
        mutants_(model, setup, rates_, stimuli.stop),

        open_(tripled(rates_.size())) {
    for (const features::EnsembleSummary& summary : synthesis.summaries) {
      const model::Quantity& quantity = model.quantities[observable(model, summary.species).quantity];
      is_positive_.push_back(quantity.kind == model::Kind::species && summary.least.level(logic::Measure::min) >= 0);
    }
  }

  /// Returns how many of the rates are exercised in the end.
  std::size_t run() && {
    open_ = unnoticed(synthesis_, mutants_.arms(), setup_.conditions);
    if (stimuli_.may_add && setup_.conditions.empty() && !setup_.population.stochastic) {
      synthesis_.were_stimuli_sought = true;
      const Baseline baseline(model_, *arms_[0].engine, setup_.population, stimuli_);
      for (const auto stage : {&StimulusSearch::add_inputs, &StimulusSearch::add_states, &StimulusSearch::add_nudges}) {
        try {
          (this->*stage)(baseline);
        } catch (const Error& error) {
          synthesis_.rejected.push_back(fmt::format("The search for stimuli was cut short: {}", error.what()));
        }
      }
    }
    return rates_.size() - open_.size();
  }

 private:
  [[nodiscard]] bool is_share(std::size_t count, double share) const {
    return count > 0 && static_cast<double>(count) >= share * static_cast<double>(rates_.size());
  }

  [[nodiscard]] std::vector<std::size_t> open_rates() const {
    return {std::from_range,
            std::views::transform(open_, [&](const Mutation& mutation) { return rates_[mutation.element]; })};
  }

  [[nodiscard]] std::size_t gain_of(const Candidate& candidate) const {
    return std::ranges::count_if(
        open_, [&](const Mutation& mutation) { return candidate.witnesses.contains(mutation.element); });
  }

  [[nodiscard]] double longest_horizon(const std::string& condition) const {
    double longest = 0;
    for (const features::EnsembleSummary& summary : synthesis_.summaries) {
      if (summary.condition == condition) longest = std::max(longest, summary.grid.time);
    }
    return longest;
  }

  /// The open mutations that the properties of a synthesis do not notice.
  [[nodiscard]] std::vector<Mutation> unnoticed(const synth::Synthesis& made, const sim::Arms& arms,
                                                std::vector<sim::Condition> conditions) const {
    if (made.properties.empty() || open_.empty()) return open_;
    if (options_.progress) options_.progress("mutating", options_.species.size(), options_.species.size());
    properties::Document document{.setup = setup_};
    document.setup.conditions = std::move(conditions);
    store(made, document);
    Check plan = plan_check(arms, document);
    std::vector<Mutation> left;
    for (const auto& [mutation, finding] :
         std::views::zip(open_, Detector(mutants_, arms, std::move(plan.results), plan.test).screen(open_))) {
      if (!finding) left.push_back(mutation);
    }
    return left;
  }

  /// The values of a few inputs make a better name than the one that it has.
  void give_name(sim::Condition& condition) const {
    constexpr std::size_t most_named = 2;
    std::string values;
    for (const auto& [id, value] : condition.set)
      values += fmt::format("{}{}={}", values.empty() ? "" : "+", id, value);
    if (condition.chosen == sim::Stimulus::input && condition.set.size() <= most_named &&
        properties::is_condition_name(values))
      condition.name = values;
    const std::string plain = condition.name;
    for (int n = 2; std::ranges::contains(synthesis_.conditions, condition.name, &sim::Condition::name); ++n)
      condition.name = fmt::format("{}{}", plain, n);
  }

  /// Synthesizes under a condition, and keeps both unless fewer than `least_gain` more rates are then exercised.
  bool add(sim::Condition condition, synth::Options options, std::size_t least_gain) {
    give_name(condition);
    options.conditions = {{}, condition};
    synth::Synthesis made;
    try {
      made = synthesize({{condition.name, arms_[0].engine->under(condition.set)}}, options);
    } catch (const AnalysisError& error) {
      made.failure = error.what();
    }
    if (made.properties.empty()) {
      if (!made.failure.empty()) note_failure(condition, made.failure);
      return false;
    }
    std::vector<Mutation> left =
        unnoticed(made, {{condition.name, mutants_.arms()[0].engine->under(condition.set)}}, options.conditions);
    if (open_.size() - left.size() < least_gain) return false;
    open_ = std::move(left);
    if (synthesis_.conditions.empty()) synthesis_.conditions.emplace_back();
    synthesis_.conditions.push_back(std::move(condition));
    synthesis_.append(std::move(made));
    return true;
  }

  void note_failure(sim::Condition condition, const std::string& cause) {
    give_name(condition);
    if (condition.chosen != sim::Stimulus::nudge)
      synthesis_.rejected.push_back(
          fmt::format("The condition {} was tried, and cannot be used: {}", condition.name, cause));
  }

  std::optional<Candidate> try_out(const sim::Condition& condition, std::size_t family) {
    if (options_.progress) options_.progress("trying stimuli", options_.species.size(), options_.species.size());
    try {
      return Candidate{
          condition,
          preview(mutants_, mutants_.arms()[0].engine->under(condition.set), open_, fresh_options(), is_positive_),
          family};
    } catch (const Error& error) {
      note_failure(condition, error.what());
      return std::nullopt;
    }
  }

  /// Without the horizons that were meant for the nominal arm.
  [[nodiscard]] synth::Options fresh_options() const {
    synth::Options options = options_;
    options.grid.least_times.clear();
    return options;
  }

  /// For only the species in which a candidate shows the open mutations, which keeps the file short.
  [[nodiscard]] synth::Options for_witnesses(const Candidate& candidate) const {
    std::set<std::size_t> witnesses;
    for (const Mutation& mutation : open_) {
      if (candidate.witnesses.contains(mutation.element)) witnesses.insert(candidate.witnesses.at(mutation.element));
    }
    synth::Options options = fresh_options();
    options.species.assign_range(std::views::transform(witnesses, [&](std::size_t i) { return options_.species[i]; }));
    options.pairs.clear();
    return options;
  }

  /// Without the columns that rules compute from others, unless that leaves none.
  [[nodiscard]] synth::Options for_states(const Baseline& baseline) const {
    synth::Options options = fresh_options();
    const auto is_derived = [&](const std::string& column) {
      return baseline.roles.of[observable(model_, column).quantity] == model::Role::derived;
    };
    if (!std::ranges::all_of(options.species, is_derived) && std::erase_if(options.species, is_derived) > 0)
      options.pairs.clear();
    return options;
  }

  /// Takes the first of those that promise most, if that is enough.
  std::optional<Candidate> take_best(std::vector<Candidate>& candidates, double least_share) const {
    const auto best = std::ranges::max_element(candidates, {}, [&](const Candidate& next) { return gain_of(next); });
    if (best == candidates.end() || !is_share(gain_of(*best), least_share)) return std::nullopt;
    Candidate taken = std::move(*best);
    candidates.erase(best);
    return taken;
  }

  void add_inputs(const Baseline& baseline) {
    if (open_.empty()) return;
    std::vector<Candidate> candidates;
    for (const auto& [family, sizes] :
         std::views::enumerate(input_candidates(baseline, *arms_[0].engine, open_rates()))) {
      for (const sim::Condition& condition : sizes) {
        if (std::optional<Candidate> next = try_out(condition, family)) candidates.push_back(std::move(*next));
      }
      if (std::ranges::any_of(candidates, [&](const Candidate& next) { return gain_of(next) == open_.size(); })) break;
    }
    for (std::size_t attempts = 0; attempts < most_input_conditions; ++attempts) {
      const std::optional<Candidate> best = take_best(candidates, 0);
      if (!best) return;
      const bool is_main = is_share(gain_of(*best), main_input_share);
      const bool is_first = synthesis_.conditions.empty();
      if (!add(best->condition, is_main ? fresh_options() : for_witnesses(*best), 1) || !is_main || !is_first) continue;
      // One size alone cannot tell a greater capacity from a higher affinity.
      const auto other = std::ranges::find(candidates, best->family, &Candidate::family);
      if (other == candidates.end()) continue;
      add(other->condition, for_states(baseline), 0);
      candidates.erase(other);
      ++attempts;
    }
  }

  void add_states(const Baseline& baseline) {
    if (arms_[0].engine->traits().is_timed) return;
    for (const OtherAttractor& found :
         other_attractors(baseline, options_.species, longest_horizon(""), stimuli_.stop)) {
      synth::Options options = fresh_options();
      // A state that a revision has only just lost is slow to leave.
      for (const std::string& species : found.is_cycle ? std::vector<std::string>() : options.species)
        options.grid.least_times[species] = found.time;
      const sim::Condition condition{.name = found.is_cycle ? "other_cycle" : "other_state",
                                     .set = found.start,
                                     .chosen = sim::Stimulus::state,
                                     .reason = fmt::format("it starts in another stable {}, {}",
                                                           found.is_cycle ? "cycle" : "state", contrast_of(found))};
      if (add(condition, std::move(options), 0) && !found.is_cycle && !found.is_nominal_cycle)
        add_multistability(found);
    }
  }

  /// Of the last condition, if qualitative properties are sought.
  void add_multistability(const OtherAttractor& found) {
    if (!std::ranges::contains(options_.templates, "qualitative", &synth::Template::kind)) return;
    const sim::Condition& condition = synthesis_.conditions.back();
    const sim::Arm other{condition.name, arms_[0].engine->under(condition.set)};
    if (auto property =
            certify_multistability(arms_[0], other, found.species, options_.grid.time.value_or(found.time), options_))
      synthesis_.properties.push_back(std::move(*property));
  }

  void add_nudges(const Baseline& baseline) {
    if (!is_share(open_.size(), least_unexercised_share)) return;
    const auto input = std::ranges::find(synthesis_.conditions, sim::Stimulus::input, &sim::Condition::chosen);
    const sim::Condition base = input == synthesis_.conditions.end() ? sim::Condition{} : *input;
    std::vector<Candidate> candidates;
    for (const sim::Condition& condition : nudge_candidates(baseline, *arms_[0].engine->under(base.set), base,
                                                            longest_horizon(base.name), open_rates())) {
      if (std::optional<Candidate> next = try_out(condition, 0)) candidates.push_back(std::move(*next));
      if (!candidates.empty() && gain_of(candidates.back()) == open_.size()) break;
    }
    for (std::size_t attempts = 0; attempts < most_nudges && is_share(open_.size(), least_unexercised_share);
         ++attempts) {
      const std::optional<Candidate> best = take_best(candidates, least_nudge_share);
      if (!best) return;
      add(best->condition, for_witnesses(*best), 1);
    }
  }

  synth::Synthesis& synthesis_;
  const model::Model& model_;
  const sim::Arms& arms_;
  const properties::Setup& setup_;
  const synth::Options& options_;
  const StimulusOptions& stimuli_;
  std::vector<std::size_t> rates_;
  Mutants mutants_;
  std::vector<bool> is_positive_;  ///< By species: it is an amount, and not a signed variable.
  std::vector<Mutation> open_;     ///< Those that no property notices so far.
};

}  // namespace

void add_stimuli(synth::Synthesis& synthesis, const model::Model& model, const sim::Arms& arms,
                 const properties::Setup& setup, const synth::Options& options, const StimulusOptions& stimuli) {
  if (!arms[0].engine->traits().is_model) return;
  auto [rates, counts] = counted_rates(model, setup.population, options.species);
  if (rates.empty()) return;
  counts.noticed = StimulusSearch(synthesis, model, arms, setup, options, stimuli, std::move(rates)).run();
  synthesis.exercise = counts;
}

}  // namespace propsynth::analysis
