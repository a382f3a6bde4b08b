// Quantities that a condition gives the value of another.
#pragma once

#include <vector>

#include "propsynth/sim/setup.hpp"
#include "sim/compile/compiled_model.hpp"

namespace propsynth::sim {

/// It acts as an initial assignment would, but is not compiled in, since conditions share one compiled model.
struct Link {
  std::size_t target;
  std::size_t source;
  int size_power;  ///< Of the column that the target was given as; see `model::Observable`.
};

/// Throws InputError for a source that the model lacks or that has no value of its own at time 0, and for a target that
/// is one of the setup's unknowns.
std::vector<Link> links_of(const CompiledModel& compiled, const Protocol& setup);

/// Runs `start` until each target has the value of its source, in every lane. The links must not form a circle.
void start_linked(const CompiledModel& compiled, std::span<const Link> links, expr::Memory& memory, expr::Frame& start);

}  // namespace propsynth::sim
