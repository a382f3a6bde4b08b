#pragma once

#include "hybrids.hpp"

namespace propsynth::analysis {

/// The edits, with the share of the change in the species' curves that each explains, largest first. That is the mean
/// of how much of the change it makes as the first edit, and of how much is left for it to make as the last.
std::vector<Edit> blame(const Hybrids& hybrids, const properties::Setup& shared, std::span<const Change> changes,
                        const std::stop_token& stop);

}  // namespace propsynth::analysis
