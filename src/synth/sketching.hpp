#pragma once

#include "overshoots.hpp"
#include "profile.hpp"
#include "propsynth/synth/sketch.hpp"

namespace propsynth::synth {

/// Of one or more finite curves that span the probe's grid from its start on. Their spikes are shown at full height.
Sketch make_sketch(const Probe& probe, std::vector<Observed> samples, const sim::Character& character);

/// How many of the first points to leave out for a quantity that has no value at first, such as a ratio of zeros.
std::size_t points_without_value(std::span<const Observed> samples);
void drop_first(std::vector<Observed>& samples, std::size_t count);

std::vector<Curve> curves_of(std::span<const Observed> samples);

}  // namespace propsynth::synth
