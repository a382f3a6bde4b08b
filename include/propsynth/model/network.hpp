#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "propsynth/model/model.hpp"

namespace propsynth::model {

/// Pairs of the columns, by index and lower first, in which one enters a rate or rule that changes the other. Each
/// column gives only a few, so that a hub does not make the list quadratic.
std::vector<std::pair<std::size_t, std::size_t>> neighbours(const Model& model, std::span<const std::string> columns);

}  // namespace propsynth::model
