#pragma once

#include <string_view>

#include "propsynth/model/model.hpp"

namespace propsynth::io {

/// A reaction network that BioNetGen has generated. Species n is `Sn`, and groups are the observables.
/// Throws InputError, which for a file of rules says how to generate its network.
model::Model read_net(std::string_view text, const std::string& file);

}  // namespace propsynth::io
