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

void Detector::look(const Group& group, std::uint64_t samples, const Criterion& counts, bool needs_usual,
                    std::span<const Mutation> mutations, std::vector<Finding>& findings) const {
  constexpr std::size_t rows_at_once = 256;  // A row has a value for each element, so all at once would be quadratic.
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < mutations.size(); ++i) {
    if (!findings[i]) open.push_back(i);
  }
  const std::size_t width = group.places.size();
  for (const auto& chunk : std::views::chunk(open, rows_at_once)) {
    std::vector<Mutation> tried;
    for (const std::size_t i : chunk) tried.push_back(mutations[i]);
    if (needs_usual) tried.emplace_back();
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
    for (const auto& [row, i] : std::views::enumerate(chunk)) {
      std::uint64_t most = 0;
      for (const auto& [failed, usual, place] : std::views::zip(failures[row], failures[chunk.size()], group.places)) {
        if (failed > most && counts(failed, usual)) std::tie(most, findings[i]) = std::pair(failed, place);
      }
    }
  }
}

std::vector<Detector::Finding> Detector::screen(std::span<const Mutation> mutations) {
  // Most mutations that are noticed at all fail every sample, and so cost only two.
  constexpr std::array<std::pair<std::uint64_t, std::uint64_t>, 2> samples_and_failures{{{2, 2}, {12, 3}}};
  std::vector<Finding> findings(mutations.size());
  for (const auto& [samples, least] : samples_and_failures) {
    const auto is_enough = [least](std::uint64_t failures, std::uint64_t usual) { return failures >= usual + least; };
    for (const Group& group : by_arm_) look(group, samples, is_enough, true, mutations, findings);
  }
  return findings;
}

std::vector<Detector::Finding> Detector::reject(std::span<const Mutation> mutations, Finding only) {
  const std::uint64_t samples = test_.least_samples;
  std::uint64_t least = 1;
  while (least < samples && smc::weigh(test_, samples, samples - least).verdict != smc::Verdict::violated) ++least;
  const auto is_enough = [least](std::uint64_t failures, std::uint64_t /*usual*/) { return failures >= least; };
  if (only && !singles_.contains(*only)) singles_.emplace(*only, group_of({*only}));
  std::vector<Finding> findings(mutations.size());
  for (const Group& group : only ? std::span(&singles_.at(*only), 1) : std::span(by_arm_))
    look(group, samples, is_enough, false, mutations, findings);
  return findings;
}

}  // namespace propsynth::analysis
