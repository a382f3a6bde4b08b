#pragma once

#include "system.hpp"

namespace propsynth::sim {

/// Gives quantities their slots, and writes every expression of the model in terms of slots alone.
System lower(const model::Model& model, const std::set<std::size_t>& adjustable);

}  // namespace propsynth::sim
