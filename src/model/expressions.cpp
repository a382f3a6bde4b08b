#include "propsynth/model/expressions.hpp"

namespace propsynth::model {

std::vector<Expr> equations_of(const Model& model) {
  std::vector<Expr> all = model.algebraic_rules;
  for (const Quantity& quantity : model.quantities) {
    all.insert(all.end(), {quantity.initial.value_or(0), quantity.rule.value_or(0), quantity.rate.value_or(0),
                           quantity.conversion});
  }
  for (const Reaction& reaction : model.reactions) {
    for (const Participant& participant : reaction.participants) all.push_back(participant.stoichiometry);
  }
  std::erase_if(all, [](const Expr& expression) { return expression.is_number(); });
  return all;
}

std::vector<Expr> event_expressions_of(const Model& model) {
  std::vector<Expr> all;
  for (const Event& event : model.events) {
    all.insert(all.end(), {event.trigger, event.delay.value_or(0), event.priority.value_or(0)});
    for (const Assignment& assignment : event.assignments) all.push_back(assignment.value);
  }
  return all;
}

}  // namespace propsynth::model
