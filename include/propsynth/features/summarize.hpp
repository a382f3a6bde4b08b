#pragma once

#include "propsynth/features/overshoots.hpp"
#include "propsynth/features/profile.hpp"
#include "propsynth/features/summary.hpp"

namespace propsynth::features {

/// Needs one or more finite curves from the probe's start to the time of its grid. Spikes are shown at full height.
EnsembleSummary summarize(const Probe& probe, std::vector<Observed> samples, const sim::EngineTraits& traits);

/// How many of the first points to leave out for a quantity that has no value at first, such as a ratio of zeros.
std::size_t points_without_value(std::span<const Observed> samples);
void drop_first(std::vector<Observed>& samples, std::size_t count);

std::vector<Curve> curves_of(std::span<const Observed> samples);

}  // namespace propsynth::features
