// Which quantities a setup can give values to.
#pragma once

#include "propsynth/sim/setup.hpp"
#include "sim/compile/system.hpp"

namespace propsynth::sim {

/// The quantity of a column. Throws InputError if it is unknown or a rule defines it.
std::size_t adjustable(const model::Model& model, const std::string& column);

/// The quantities whose values a setup chooses. Throws InputError for one that is unknown or that a rule defines.
std::set<std::size_t> adjusted_quantities(const model::Model& model, const Protocol& setup);

/// The constants in rate laws, less those that conditions compare: scaling a switch would change what the model is.
std::set<std::size_t> rate_constants(const model::Model& model, const System& system);

}  // namespace propsynth::sim
