// What becomes of stored conditions that a model or a command cannot use.
#include <algorithm>

#include "propsynth/analysis/stimuli.hpp"
#include "propsynth/model/roles.hpp"
#include "propsynth/model/select.hpp"

namespace propsynth::analysis {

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
  const std::string id = "condition@" + condition.name;
  return {.id = id,
          .property = {.id = id,
                       .kind = std::string(misfit_kind),
                       .formula = "true",
                       .description = "The stored condition can be applied",
                       .condition = condition.name},
          .evidence = {.verdict = properties::Verdict::violated},
          .message = "the stored condition " + condition.name + " cannot be applied, because " + why};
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
