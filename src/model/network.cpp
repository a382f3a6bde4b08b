#include "propsynth/model/network.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "propsynth/expr/rewrite.hpp"
#include "propsynth/model/roles.hpp"
#include "propsynth/model/select.hpp"

namespace propsynth::model {

std::vector<std::pair<std::size_t, std::size_t>> neighbours(const Model& model, std::span<const std::string> columns) {
  constexpr std::size_t most_each = 6;
  std::map<std::size_t, std::size_t> column_of;
  for (std::size_t i = 0; i < columns.size(); ++i) column_of.emplace(observable(model, columns[i]).quantity, i);

  // By name, so that the order of the model's file has no say in which are kept.
  std::vector<std::map<std::string_view, std::size_t>> causes(columns.size());
  const auto link = [&](const std::vector<std::size_t>& inputs, std::size_t target) {
    if (!column_of.contains(target)) return;
    auto& known = causes[column_of[target]];
    for (const std::size_t input : inputs) {
      if (input != target && column_of.contains(input)) known.emplace(columns[column_of[input]], column_of[input]);
      if (known.size() > most_each) known.erase(std::prev(known.end()));
    }
  };
  for (const Reaction& reaction : model.reactions) {
    const std::vector<std::size_t> inputs = with_rule_inputs(model, {reaction.quantity});
    for (const Participant& participant : reaction.participants) {
      if (model.quantities[participant.species].reacts()) link(inputs, participant.species);
    }
  }
  for (const auto& [q, column] : column_of) {
    const Quantity& quantity = model.quantities[q];
    link(with_rule_inputs(model, expr::variables_in(quantity.rate.value_or(quantity.rule.value_or(0)))), q);
  }

  std::set<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t i = 0; i < causes.size(); ++i) {
    for (const auto& [name, cause] : causes[i]) pairs.insert(std::minmax(i, cause));
  }
  return {pairs.begin(), pairs.end()};
}

}  // namespace propsynth::model
