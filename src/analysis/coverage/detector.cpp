#include "detector.hpp"

#include <algorithm>
#include <ranges>

namespace propsynth::analysis {

Detector::Detector(const Mutants& mutants, sim::Arms arms, std::vector<Result> results, const smc::Settings& test)
    : mutants_(mutants), arms_(std::move(arms)), results_(std::move(results)), test_(test) {
  for (const sim::Arm& arm : arms_) {
    std::vector<std::size_t> places;
    for (const auto& [place, next] : std::views::enumerate(results_)) {
      if (next.property.condition == arm.condition) places.push_back(place);
    }
    if (!places.empty()) by_arm_.push_back(group_of(std::move(places)));
  }
}

Detector::Group Detector::group_of(std::vector<std::size_t> places) const {
  smc::Query query{.accuracy = sim::Accuracy::nearby, .arms = arms_};
  for (const std::size_t place : places) {
    const Result& next = results_[place];
    query.claims.push_back(
        {.formula = next.formula, .horizon = next.horizon, .is_fitted = is_generated(next.property)});
  }
  const sim::Arm& arm = *std::ranges::find(arms_, results_[places[0]].property.condition, &sim::Arm::condition);
  return {std::move(places), std::make_unique<smc::Evaluator>(*arm.engine, std::move(query))};
}

std::vector<Detector::Worst> Detector::worst_of(const Group& group, std::span<const Mutation> mutations,
                                                std::span<const std::size_t> open, std::uint64_t samples,
                                                bool discounts) const {
  constexpr std::size_t rows_at_once = 256;  // A row has a value for each element, so all at once would be quadratic.
  const std::size_t width = group.places.size();
  std::vector<Worst> found;
  for (const auto& chunk : std::views::chunk(open, rows_at_once)) {
    std::vector<Mutation> tried;
    for (const std::size_t i : chunk) tried.push_back(mutations[i]);
    if (discounts) tried.emplace_back();
    const std::vector<double> rows = mutants_.rows(tried);
    smc::BySample<std::uint64_t> failures(chunk.size() + 1, width, 0);
    std::uint64_t run = 0;
    const auto count_failures = [&](const smc::Evaluations& next) {
      for (std::size_t sample = 0; sample < next.counts.samples; ++sample, ++run) {
        for (std::size_t claim = 0; claim < width; ++claim)
          failures[run / samples][claim] += 1 - next.satisfied[sample][claim];
      }
      return true;
    };
    group.evaluator->evaluate({sim::Purpose::check, 0, tried.size() * samples, rows, samples}, {count_failures});
    for (std::size_t row = 0; row < chunk.size(); ++row) {
      Worst& worst = found.emplace_back();
      for (const auto& [failed, usual, place] : std::views::zip(failures[row], failures[chunk.size()], group.places)) {
        if (failed > usual + worst.failures) worst = {place, failed - usual};
      }
    }
  }
  return found;
}

std::vector<Detector::Finding> Detector::find(std::span<const Group> groups, std::span<const Mutation> mutations,
                                              std::initializer_list<Look> looks, bool discounts) const {
  std::vector<Finding> findings(mutations.size());
  for (const Group& group : groups) {
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i < findings.size(); ++i) {
      if (!findings[i]) open.push_back(i);
    }
    for (const Look& look : looks) {
      const std::vector<std::size_t> tried = std::exchange(open, {});
      for (const auto& [i, worst] :
           std::views::zip(tried, worst_of(group, mutations, tried, look.samples, discounts))) {
        if (worst.failures >= look.enough) findings[i] = worst.place;
        if (worst.failures >= look.suspicious && !findings[i]) open.push_back(i);
      }
    }
  }
  return findings;
}

std::vector<Detector::Finding> Detector::screen(std::span<const Mutation> mutations) const {
  return find(by_arm_, mutations, {{.samples = 2, .enough = 2, .suspicious = 1}, {.samples = 12, .enough = 3}}, true);
}

std::vector<Detector::Finding> Detector::reject(std::span<const Mutation> mutations, Finding only) {
  const std::uint64_t samples = test_.least_samples;
  std::uint64_t enough = 1;
  while (enough < samples && smc::weigh(test_, samples, samples - enough).verdict != smc::Verdict::violated) ++enough;
  if (only && !singles_.contains(*only)) singles_.emplace(*only, group_of({*only}));
  // A quarter of the samples mostly have either enough failures already, or far too few to get there.
  return find(
      only ? std::span(&singles_.at(*only), 1) : std::span(by_arm_), mutations,
      {{.samples = samples / 4, .enough = enough, .suspicious = enough / 6}, {.samples = samples, .enough = enough}},
      false);
}

}  // namespace propsynth::analysis
