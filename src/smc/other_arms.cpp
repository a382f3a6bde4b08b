#include "other_arms.hpp"

#include <fmt/ranges.h>

#include <ranges>

#include "propsynth/error.hpp"
#include "propsynth/sim/setup.hpp"

namespace propsynth::smc {
namespace {

const sim::Engine& engine_of(const sim::Arms& arms, const std::string& condition) {
  const auto found = std::ranges::find(arms, condition, &sim::Arm::condition);
  if (found != arms.end()) return *found->engine;
  const bool has_nominal = !arms.empty() && arms[0].condition.empty();
  if (has_nominal && condition == sim::nominal_name) return *arms[0].engine;
  if (arms.size() <= (has_nominal ? 1 : 0))
    throw InputError(fmt::format("a measurement names the condition '{}', but the run has no conditions", condition),
                     {{Setting::condition, fmt::format("'{}: ID=VALUE'", condition)}});
  constexpr std::size_t most_listed = 12;
  const auto shown = [](const sim::Arm& arm) { return arm.condition.empty() ? sim::nominal_name : arm.condition; };
  throw InputError(fmt::format("a measurement names the condition '{}', but the run has only {}", condition,
                               fmt::join(arms | std::views::take(most_listed) | std::views::transform(shown), ", ")));
}

}  // namespace

logic::Signal& OtherValues::link(std::size_t item, std::size_t nth, logic::Signal& signal) const {
  if (links_.empty()) return signal;
  signal.elsewhere = [this, item, nth](const logic::Term& term) {
    const Link& source = *std::ranges::find(links_[item], term, &Link::term);
    return found_[source.arm].measurements[nth][source.measurement];
  };
  return signal;
}

std::string_view OtherValues::failure(std::size_t item, std::size_t nth) const {
  if (links_.empty()) return {};
  for (const Link& link : links_[item]) {
    const Evaluations& found = found_[link.arm];
    if (std::isnan(found.measurements[nth][link.measurement]) && !found.failures[nth].empty())
      return found.failures[nth];
  }
  return {};
}

std::unique_ptr<OtherArms> OtherArms::of(const Query& query) {
  auto result = std::make_unique<OtherArms>();
  std::vector<std::string> conditions;
  std::vector<Query> queries;
  const auto add_links = [&](const Claim& claim) {
    std::vector<Link>& links = result->links_.emplace_back();
    for (const logic::Term& term : measurements_elsewhere(claim.formula)) {
      const auto arm = static_cast<std::size_t>(std::ranges::find(conditions, term.condition) - conditions.begin());
      if (arm == conditions.size()) {
        conditions.push_back(term.condition);
        queries.push_back({.accuracy = query.accuracy, .arms = query.arms});
      }
      links.push_back({term, arm, queries[arm].measurements.size()});
      queries[arm].measurements.emplace_back(term, claim.horizon, !claim.is_fitted).term.condition.clear();
    }
  };
  std::ranges::for_each(query.claims, add_links);
  std::ranges::for_each(query.measurements, add_links, &Measurement::as_claim);
  for (const auto& [condition, own] : std::views::zip(conditions, queries))
    result->evaluators_.push_back(std::make_unique<Evaluator>(engine_of(query.arms, condition), own));
  return conditions.empty() ? nullptr : std::move(result);
}

OtherValues OtherArms::evaluate(const sim::Samples& samples) const {
  std::vector<Evaluations> found;
  for (const auto& evaluator : evaluators_) found.push_back(evaluator->evaluate(samples));
  return {links_, std::move(found)};
}

}  // namespace propsynth::smc
