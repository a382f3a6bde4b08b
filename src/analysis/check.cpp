#include "propsynth/analysis/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <mutex>
#include <set>

#include "explain.hpp"
#include "propsynth/error_context.hpp"
#include "propsynth/logic/monitor.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/synth/horizon.hpp"

namespace propsynth::analysis {
namespace {

/// A verdict depends on the grid only through its spacing, so formulas that look less far ahead than the dynamics
/// last get a shorter horizon, and with it a finer spacing.
model::Grid choose_grid(const sim::Arms& arms, std::span<const smc::Claim> claims, std::optional<std::size_t> points) {
  std::set<std::string> columns;
  double reach = 0;
  for (const smc::Claim& claim : claims) {
    for (std::string& column : logic::columns(claim.formula)) columns.insert(std::move(column));
    reach = std::max(reach, logic::reach(claim.formula));
  }
  model::Grid grid{.time = reach > 0 ? reach : 1, .points = points.value_or(model::Grid{}.points)};
  if (columns.empty() || reach == 0) return grid;
  grid = synth::choose_grid(arms, std::vector(columns.begin(), columns.end()), {.points = points});
  grid.time = std::min(grid.time, reach);
  return grid;
}

/// Keeps what a result needs of one claim's samples, which arrive in any order.
class Notebook {
 public:
  void see(const smc::Claim& claim, std::uint64_t sample, bool satisfied, const logic::Signal& signal,
           const std::string& failure, std::string_view time_unit) {
    const bool is_known = failure.empty() && !signal.times.empty();
    if (sample < margins_.size())
      margins_[sample] = is_known ? logic::margin(claim.formula, signal) : satisfied ? HUGE_VAL : -HUGE_VAL;
    if (satisfied) return;
    const std::lock_guard lock(mutex_);
    if (first_failure_ && *first_failure_ < sample) return;
    first_failure_ = sample;
    message_ = is_known          ? explain(claim.formula, signal, time_unit)
               : failure.empty() ? "the sample has too many jumps to be looked into"
                                 : "the sample fails to integrate: " + failure;
  }

  void complete(Result& result) {
    const std::span seen = std::span(margins_).first(std::min<std::size_t>(margins_.size(), result.evidence.samples));
    std::ranges::sort(seen);
    if (!seen.empty() && std::isfinite(seen[seen.size() / 2])) result.margin = seen[seen.size() / 2];
    if (result.holds() || result.evidence.satisfied == result.evidence.samples) return;
    result.counterexample = first_failure_;
    result.message = message_;
  }

 private:
  std::array<double, smc::first_witnessed> margins_{};
  std::mutex mutex_;
  std::optional<std::uint64_t> first_failure_;
  std::string message_;
};

std::string absence_in(const logic::Formula& formula, const CheckOptions& options) {
  for (const std::string& column : options.absence ? logic::columns(formula) : std::vector<std::string>()) {
    if (std::string why = options.absence(column); !why.empty()) return why;
  }
  return "";
}

/// Gives the setup a grid, and then each claim.
void settle_grids(const sim::Arms& arms, const CheckOptions& options, std::span<smc::Claim> claims,
                  std::span<Result* const> results, Check& check) {
  properties::Setup& setup = check.setup;
  const bool recorded = arms.front().engine->character().samples.has_value();
  if (options.time) setup.time = options.time;
  if (options.points) setup.points = *options.points;
  check.horizon_chosen = !setup.time;
  if (!setup.time) {
    const bool points_given = options.points || setup.points != model::Grid{}.points;
    const model::Grid grid = choose_grid(arms, claims, points_given ? std::optional(setup.points) : std::nullopt);
    setup.time = grid.time;
    setup.points = grid.points;
  }
  for (Result& result : check.results) {
    result.grid = {options.time.value_or(result.property.time.value_or(*setup.time)),
                   options.points.value_or(result.property.points.value_or(setup.points))};
  }
  for (std::size_t i = 0; i < claims.size(); ++i) {
    const std::string& id = results[i]->property.id;
    claims[i].grid = results[i]->grid;
    const double spacing = claims[i].grid.spacing();
    in_context(id, [&] { logic::observations_needed(claims[i].formula, spacing); });
    if (!recorded && falls_between_observations(claims[i].formula, spacing)) {
      check.warnings.push_back(fmt::format(
          "{}: a window falls between observations, which are {:g} apart; use more points or a shorter horizon", id,
          spacing));
    }
  }
}

/// Recorded samples are all used, and weighed once.
void fit_to_records(const sim::Engine& engine, std::span<smc::Claim> claims, std::span<Result* const> results,
                    Check& check) {
  const sim::Character character = engine.character();
  if (!character.samples) return;
  if (check.test.fixed_samples > character.samples)
    throw InputError(fmt::format("--samples: there are only {} traces", *character.samples));
  check.test.least_samples = 1;
  for (std::size_t i = 0; i < claims.size(); ++i) {
    const double reach = logic::reach(claims[i].formula);
    if (reach > character.duration * (1 + 1e-9))
      throw InputError(fmt::format("{}: the formula looks ahead to time {:g}, but the shortest trace ends at {:g}",
                                   results[i]->property.id, reach, character.duration));
    claims[i].test = check.test;
    claims[i].test.fixed_samples = check.test.fixed_samples.value_or(*character.samples);
  }
  const std::uint64_t needed = smc::samples_needed(check.test);
  if (check.test.method == smc::Method::bayes && *character.samples < needed) {
    check.warnings.push_back(fmt::format(
        "{} traces cannot show a probability of {}, which takes {}; if all satisfy a formula, they support {}",
        *character.samples, check.test.probability, needed,
        smc::probability_supported(check.test, *character.samples)));
  }
}

void run_tests(const sim::Engine& engine, std::span<const smc::Claim> claims, std::span<Result* const> results,
               Check& check) {
  std::vector<Notebook> notebooks(claims.size());
  const auto witness = [&](std::size_t claim, std::uint64_t sample, bool satisfied, const logic::Signal& signal,
                           const std::string& failure) {
    notebooks[claim].see(claims[claim], sample, satisfied, signal, failure, check.setup.time_unit);
  };
  smc::Findings findings = smc::test_claims(engine, sim::Purpose::check, 0, claims, witness);
  std::map<std::pair<std::uint64_t, std::uint64_t>, smc::Estimate> estimates;  // Most counts are the same.
  for (std::size_t i = 0; i < claims.size(); ++i) {
    const smc::Evidence& evidence = results[i]->evidence = findings.evidence[i];
    const auto [known, is_new] = estimates.try_emplace({evidence.samples, evidence.satisfied});
    if (is_new) known->second = smc::estimate(claims[i].test, evidence.samples, evidence.satisfied);
    results[i]->estimate = known->second;
    notebooks[i].complete(*results[i]);
    if (const auto sample = results[i]->counterexample) results[i]->origin = engine.origin(*sample);
  }
  check.census.merge(findings.census);
}

struct Plan {
  Check check;
  std::vector<smc::Claim> claims;
  std::vector<Result*> tested;  ///< By claim.
};

Plan make_plan(const sim::Arms& arms, const properties::Document& document, const CheckOptions& options) {
  Plan plan{{.model = document.model, .setup = document.setup}};
  auto& [check, claims, tested] = plan;
  smc::Settings& test = check.test = options.test;
  test.probability = check.setup.probability;
  test.threshold = check.setup.threshold;
  for (const sim::Arm& arm : arms) {
    for (const properties::Property& property : document.properties) {
      if (!property.applies_under(arm.condition)) continue;
      check.results.push_back({.property = property, .evidence = {.verdict = properties::Verdict::violated}});
      check.results.back().property.condition = arm.condition;
    }
  }
  if (check.results.empty()) throw InputError("there are no properties to check");

  for (Result& result : check.results) {
    logic::Formula formula = logic::parse(result.property.formula);
    result.message = absence_in(formula, options);
    if (!result.message.empty()) continue;
    claims.push_back({.formula = std::move(formula), .test = test});
    tested.push_back(&result);
  }
  settle_grids(arms, options, claims, tested, check);
  return plan;
}

}  // namespace

std::size_t Check::count(properties::Verdict verdict) const {
  return static_cast<std::size_t>(
      std::ranges::count(results, verdict, [](const Result& result) { return result.evidence.verdict; }));
}

Check plan_check(const sim::Arms& arms, const properties::Document& document, const CheckOptions& options) {
  return make_plan(arms, document, options).check;
}

Check check(const sim::Arms& arms, const properties::Document& document, const CheckOptions& options) {
  auto [check, claims, tested] = make_plan(arms, document, options);
  std::size_t first = 0;
  for (const sim::Arm& arm : arms) {
    std::size_t count = 0;
    while (first + count < tested.size() && tested[first + count]->property.condition == arm.condition) ++count;
    fit_to_records(*arm.engine, std::span(claims).subspan(first, count), std::span(tested).subspan(first, count),
                   check);
    run_tests(*arm.engine, std::span(claims).subspan(first, count), std::span(tested).subspan(first, count), check);
    first += count;
  }
  return std::move(check);
}

}  // namespace propsynth::analysis
