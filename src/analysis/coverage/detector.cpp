#include "detector.hpp"

#include <algorithm>
#include <ranges>

namespace propsynth::analysis {

namespace {

std::vector<std::size_t> without_finding(std::span<const Detector::Finding> findings) {
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < findings.size(); ++i) {
    if (!findings[i]) open.push_back(i);
  }
  return open;
}

}  // namespace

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

const Detector::Group& Detector::single(std::size_t place) {
  if (!singles_.contains(place)) singles_.emplace(place, group_of({place}));
  return singles_.at(place);
}

std::vector<Detector::Finding> Detector::screen(std::span<const Mutation> mutations) const {
  // Most mutations fail both of two samples or neither, and only the others get more.
  constexpr std::uint64_t first_samples = 2;
  constexpr std::uint64_t more_samples = 12;
  constexpr std::uint64_t least_failures = 3;
  std::vector<Finding> findings(mutations.size());
  for (const Group& group : by_arm_) {
    const std::vector<std::size_t> open = without_finding(findings);
    std::vector<std::size_t> unclear;
    for (const auto& [i, worst] : std::views::zip(open, worst_of(group, mutations, open, first_samples, true))) {
      if (worst.failures == first_samples) findings[i] = worst.place;
      if (worst.failures > 0 && !findings[i]) unclear.push_back(i);
    }
    for (const auto& [i, worst] : std::views::zip(unclear, worst_of(group, mutations, unclear, more_samples, true))) {
      if (worst.failures >= least_failures) findings[i] = worst.place;
    }
  }
  return findings;
}

std::vector<Detector::Finding> Detector::reject(std::span<const Mutation> mutations, Finding only) {
  const std::uint64_t samples = test_.least_samples;
  std::uint64_t enough = 1;
  while (enough < samples && smc::weigh(test_, samples, samples - enough).verdict != smc::Verdict::violated) ++enough;
  // A quarter of the samples mostly have either enough failures already, or far too few to get there. Otherwise only
  // the claim that fails most goes on.
  const std::uint64_t suspicious = std::max<std::uint64_t>(enough / 6, 1);
  std::vector<Finding> findings(mutations.size());
  for (const Group& group : only ? std::span(&single(*only), 1) : std::span<const Group>(by_arm_)) {
    const std::vector<std::size_t> open = without_finding(findings);
    std::map<std::size_t, std::vector<std::size_t>> unclear;
    for (const auto& [i, worst] : std::views::zip(open, worst_of(group, mutations, open, samples / 4, false))) {
      if (worst.failures >= enough) findings[i] = worst.place;
      if (worst.failures >= suspicious && !findings[i]) unclear[worst.place].push_back(i);
    }
    for (const auto& [place, alike] : unclear) {
      for (const auto& [i, worst] : std::views::zip(alike, worst_of(single(place), mutations, alike, samples, false))) {
        if (worst.failures >= enough) findings[i] = place;
      }
    }
  }
  return findings;
}

}  // namespace propsynth::analysis
