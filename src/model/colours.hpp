// Colour refinement (Weisfeiler and Leman): hashes of the quantities' places in a model, in which ids play no part.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "propsynth/model/model.hpp"

namespace propsynth::model {

/// Colours are stored in properties files, so no function here may change its results.
using Colour = std::uint64_t;

Colour mixed(Colour first, Colour second);
Colour colour_of(std::string_view text);

/// By quantity, after so many rounds, each of which sees one step further. A quantity whose label is not 0 keeps that
/// as its colour.
std::vector<Colour> colours_of(const Model& model, const std::vector<Colour>& labels, int rounds, bool reads_values);

}  // namespace propsynth::model
