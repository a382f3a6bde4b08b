#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <ranges>

#include "candidates.hpp"
#include "propsynth/expr/rewrite.hpp"
#include "propsynth/features/curve.hpp"
#include "propsynth/model/digits.hpp"

namespace propsynth::analysis {
namespace {

/// A nudge is large beside the population's spread, so that the way back stands out from it.
constexpr double nudge_factor = 10;

/// The amounts that some rates read: all of them, or only those that they use up.
std::vector<std::size_t> amounts_behind(const Baseline& baseline, std::span<const std::size_t> rates,
                                        bool only_used_up) {
  const model::Model& model = baseline.model;
  std::set<std::size_t> found;
  for (const std::size_t rate : rates) {
    const auto reaction = std::ranges::find(model.reactions, rate, &model::Reaction::quantity);
    const bool is_rule = reaction == model.reactions.end();
    for (const std::size_t q : with_rule_inputs(
             model, is_rule ? expr::variables_in(model.quantities[rate].rate.value_or(0)) : std::vector{rate})) {
      const auto uses_it = [q](const model::Participant& next) {
        return next.species == q && next.stoichiometry.is_number() && next.stoichiometry.number() < 0;
      };
      const bool is_amount = model.quantities[q].kind == model::Kind::species || model.quantities[q].rate;
      if (is_amount && baseline.is_free[q] && !baseline.levels[q].exact &&
          (!only_used_up || (is_rule ? q == rate : std::ranges::any_of(reaction->participants, uses_it))))
        found.insert(q);
    }
  }
  return {std::from_range, found};
}

}  // namespace

std::vector<sim::Condition> nudge_candidates(const Baseline& baseline, const sim::Engine& engine,
                                             const sim::Condition& base, double time,
                                             std::span<const std::size_t> rates) {
  std::vector<std::size_t> states;
  for (std::size_t q = 0; q < baseline.starts.size(); ++q) {
    if (baseline.is_free[q] && (baseline.model.quantities[q].kind == model::Kind::species || baseline.roles.varies[q]))
      states.push_back(q);
  }
  const std::vector<double> peaks = peaks_along(engine, baseline, states, time);
  std::vector<double> positive;
  std::ranges::copy_if(peaks, std::back_inserter(positive), [](double peak) { return peak > 0; });
  if (positive.empty()) return {};
  const double usual = features::median(std::move(positive));

  std::vector<sim::Condition> candidates;
  const auto add = [&](bool only_used_up, std::string_view how, const auto& value_of) {
    sim::Condition condition{.name = "nudge", .set = base.set, .chosen = sim::Stimulus::nudge};
    std::vector<std::string_view> ids;
    for (const std::size_t q : amounts_behind(baseline, rates, only_used_up)) {
      // What a run has reached is no bound, but the level of a balance.
      const double ceiling = baseline.levels[q].ceiling;
      const double value =
          model::to_digits(std::min(value_of(q), peaks[q] < ceiling ? std::midpoint(peaks[q], ceiling) : HUGE_VAL), 2);
      if (baseline.starts[q] >= 0 && value > 0 && value != baseline.starts[q] &&
          condition.set.emplace(baseline.id(q), value).second)
        ids.emplace_back(baseline.id(q));
    }
    if (ids.empty() || std::ranges::contains(candidates, condition.set, &sim::Condition::set)) return;
    condition.reason =
        fmt::format("it starts {}{} {}{}", ids[0], ids.size() > 1 ? fmt::format(" and {} more", ids.size() - 1) : "",
                    how, base.name.empty() ? "" : " under " + base.name);
    candidates.push_back(std::move(condition));
  };
  const auto raised = [&](std::size_t q) { return nudge_factor * peaks[q]; };
  const auto abundant = [&](std::size_t q) { return std::max(nudge_factor * peaks[q], usual); };
  add(true, "higher than usual", raised);
  add(false, "higher than usual", abundant);
  add(true, "higher than usual", abundant);
  add(false, "lower than usual", [&](std::size_t q) { return baseline.starts[q] / nudge_factor; });
  return candidates;
}

}  // namespace propsynth::analysis
