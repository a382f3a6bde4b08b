// What becomes of chosen conditions when the model is revised.
#include <algorithm>
#include <ranges>

#include "attractors.hpp"
#include "propsynth/analysis/stimuli.hpp"
#include "propsynth/error.hpp"
#include "propsynth/model/digits.hpp"
#include "propsynth/model/roles.hpp"
#include "propsynth/model/select.hpp"
#include "propsynth/sim/experiment.hpp"
#include "totals.hpp"

namespace propsynth::analysis {

namespace {

/// A result that no formula stands for.
Result violated(const std::string& id, const std::string& condition, const std::string& description,
                std::string message) {
  return {.id = id,
          .property = {.id = id,
                       .kind = std::string(condition_kind),
                       .formula = "true",
                       .description = description,
                       .condition = condition},
          .evidence = {.verdict = properties::Verdict::violated},
          .message = std::move(message)};
}

}  // namespace

bool keep_totals(std::span<sim::Condition> conditions, const model::Model& model, const sim::Protocol& population) {
  constexpr double rounding = 2e-3;  // A stored start has four digits.
  constexpr int digits = 4;
  if (!std::ranges::contains(conditions, sim::Stimulus::state, &sim::Condition::chosen)) return false;
  const Baseline baseline(model, *sim::set_up(model, population, {})[0].engine, population, {});
  bool has_moved = false;
  for (sim::Condition& condition : conditions) {
    if (condition.chosen != sim::Stimulus::state) continue;
    std::vector<std::size_t> states;
    for (const std::string& id : std::views::keys(condition.set)) states.push_back(observable(model, id).quantity);
    const std::vector<double> values(std::from_range, std::views::values(condition.set));
    const Eigen::VectorXd stored = Eigen::Map<const Eigen::VectorXd>(values.data(), std::ssize(values));
    const Eigen::VectorXd start = ConservedTotals(baseline, states).project(stored).value_or(stored);
    if (((start - stored).array().abs() <= rounding * stored.array().abs()).all()) continue;
    for (const auto& [value, moved] : std::views::zip(std::views::values(condition.set), start))
      value = model::to_digits(moved, digits);
    has_moved = true;
  }
  return has_moved;
}

std::optional<Result> gained_state(const NominalModel& before, const NominalModel& after,
                                   const std::array<std::vector<std::string>, 2>& columns,
                                   const std::function<sim::Values(const sim::Values&)>& to_old,
                                   const std::stop_token& stop) {
  const auto search = [&](const NominalModel& of, std::span<const std::string> observed, const sim::Values& hint) {
    return other_attractors(Baseline(of.model, *of.arm.engine, of.population, {}), observed,
                            features::choose_grid({of.arm}, observed).time, stop, hint);
  };
  if (columns[0].empty() || before.arm.engine->traits().is_timed || after.arm.engine->traits().is_timed ||
      after.population.stochastic)
    return std::nullopt;
  try {
    for (const OtherAttractor& found : search(after, columns[1], {})) {
      if (!search(before, columns[0], to_old(found.start)).empty()) continue;
      return violated("other_state", "", "The model has no other stable state",
                      "the model is now bistable, " + contrast_of(found) + " from another start");
    }
  } catch (const AnalysisError&) {
    return std::nullopt;  // It cannot be integrated, which its failing properties will say.
  }
  return std::nullopt;
}

std::string misfit_of(const sim::Condition& condition, const model::Model& model) {
  if (!condition.chosen) return "";
  const model::Roles roles = find_roles(model);
  for (const auto& [id, value] : condition.set) {
    const std::optional<model::Observable> found = find_observable(model, id);
    if (!found) return "the model no longer has " + id;
    if (roles.of[found->quantity] >= model::Role::algebraic) return "a rule now computes " + id;
  }
  return "";
}

Result misfit_result(const sim::Condition& condition, const std::string& why) {
  return violated("condition@" + condition.name, condition.name, "The stored condition can be applied",
                  "the stored condition " + condition.name + " cannot be applied, because " + why);
}

std::vector<std::string> drop_stimuli(properties::Document& document,
                                      const std::function<bool(const sim::Condition&)>& is_dropped) {
  std::vector<sim::Condition>& conditions = document.setup.conditions;
  std::set<std::string> names;
  std::erase_if(conditions, [&](const sim::Condition& next) {
    return next.chosen && is_dropped(next) && names.insert(next.name).second;
  });
  if (conditions == std::vector{sim::Condition{}}) conditions.clear();
  const auto is_under_one = [&](const auto& entry) { return names.contains(entry.condition); };
  std::vector<std::string> ids;
  for (const properties::Property& property : document.properties) {
    if (is_under_one(property)) ids.push_back(property.id);
  }
  std::erase_if(document.properties, is_under_one);
  std::erase_if(document.skipped, is_under_one);
  std::erase_if(document.measurements, is_under_one);
  return ids;
}

}  // namespace propsynth::analysis
