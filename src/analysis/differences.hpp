#pragma once

#include "propsynth/analysis/check.hpp"
#include "propsynth/features/summary.hpp"

namespace propsynth::analysis {

/// A smaller difference is not worth putting into words.
inline constexpr double least_told = 0.02;

/// How two populations of one species differ, largest first.
std::vector<Difference> differences(const logic::Figures& before, const logic::Figures& after);

/// The largest, in words. Empty if there are none to tell.
std::string describe(std::span<const Difference> differences, std::string_view time_unit);

}  // namespace propsynth::analysis
