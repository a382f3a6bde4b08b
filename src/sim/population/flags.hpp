// Quantities that serve a model's logic, and are not amounts of anything.
#pragma once

#include <set>

#include "propsynth/model/model.hpp"

namespace propsynth::sim {

/// Finds those that conditions read. A spread would turn `on == 1` off or skip a dose, and so change what the model is.
/// The model must have no circular definitions.
std::set<std::size_t> flags_counters_and_clocks(const model::Model& model);

}  // namespace propsynth::sim
