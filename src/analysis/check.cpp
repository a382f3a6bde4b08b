#include "propsynth/analysis/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "propsynth/error_context.hpp"
#include "propsynth/logic/monitor.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/synth/horizon.hpp"

namespace propsynth::analysis {
namespace {

/// A verdict depends on the grid only through its spacing, so formulas that look less far ahead than the dynamics
/// last get a shorter horizon, and with it a finer spacing.
model::Grid choose_grid(const sim::Engine& engine, std::span<const smc::Claim> claims,
                        std::optional<std::size_t> points) {
  std::set<std::string> columns;
  double reach = 0;
  for (const smc::Claim& claim : claims) {
    for (std::string& column : logic::columns(claim.formula)) columns.insert(std::move(column));
    reach = std::max(reach, logic::reach(claim.formula));
  }
  model::Grid grid{.time = reach > 0 ? reach : 1, .points = points.value_or(model::Grid{}.points)};
  if (columns.empty() || reach == 0) return grid;
  grid = synth::choose_grid(engine, std::vector(columns.begin(), columns.end()), {.points = points});
  grid.time = std::min(grid.time, reach);
  return grid;
}

/// Whether some window holds no observation after its start, so that it says nothing of what it seems to.
bool falls_between_observations(const logic::Formula& formula, double spacing) {
  const logic::Steps steps = logic::to_steps(formula.window, spacing);
  return steps.first > steps.last || (formula.window.to > 0 && steps.last == 0) ||
         std::ranges::any_of(formula.operands, [&](const logic::Formula& operand) {
           return falls_between_observations(operand, spacing);
         });
}

}  // namespace

std::size_t Check::count(properties::Verdict verdict) const {
  return static_cast<std::size_t>(
      std::ranges::count(results, verdict, [](const Result& result) { return result.evidence.verdict; }));
}

Check check(const sim::Engine& engine, const properties::Document& document, const CheckOptions& options) {
  if (document.properties.empty()) throw InputError("there are no properties to check");
  Check result{.model = document.model, .setup = document.setup};
  properties::Setup& setup = result.setup;
  const smc::Settings test{
      .probability = setup.probability, .threshold = setup.threshold, .fixed_samples = options.samples};
  std::vector<smc::Claim> claims;
  for (const properties::Property& property : document.properties) {
    claims.push_back({.formula = logic::parse(property.formula), .test = test});
  }

  if (options.time) setup.time = options.time;
  if (options.points) setup.points = *options.points;
  result.horizon_chosen = !setup.time;
  if (result.horizon_chosen) {
    const bool points_given = options.points || setup.points != model::Grid{}.points;
    const model::Grid grid = choose_grid(engine, claims, points_given ? std::optional(setup.points) : std::nullopt);
    setup.time = grid.time;
    setup.points = grid.points;
  }

  for (std::size_t i = 0; i < claims.size(); ++i) {
    const properties::Property& property = document.properties[i];
    const model::Grid grid{options.time.value_or(property.time.value_or(*setup.time)),
                           options.points.value_or(property.points.value_or(setup.points))};
    claims[i].grid = grid;
    result.results.push_back({.id = property.id, .formula = property.formula, .grid = grid});
    in_context(property.id, [&] { logic::observations_needed(claims[i].formula, grid.spacing()); });
    if (falls_between_observations(claims[i].formula, grid.spacing())) {
      result.warnings.push_back(
          fmt::format("{}: a window falls between observations, which are {:g} apart; use more points or a shorter "
                      "horizon",
                      property.id, grid.spacing()));
    }
  }

  smc::Findings findings = smc::test_claims(engine, sim::Purpose::check, 0, claims);
  for (std::size_t i = 0; i < claims.size(); ++i) result.results[i].evidence = findings.evidence[i];
  result.census = std::move(findings.census);
  return result;
}

}  // namespace propsynth::analysis
