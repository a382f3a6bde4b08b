#include "propsynth/model/model.hpp"

namespace propsynth::model {

std::size_t Model::add(Quantity quantity) {
  const std::size_t index = quantities.size();
  index_.emplace(quantity.id, index);
  quantities.push_back(std::move(quantity));
  // From now on, asking for these symbols leaves the graph as it is.
  graph->variable(0);
  graph->variable(index);
  return index;
}

std::optional<std::size_t> Model::find(std::string_view quantity_id) const {
  const auto found = index_.find(std::string(quantity_id));
  return found == index_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace propsynth::model
