#pragma once

#include "landmarks.hpp"
#include "propsynth/synth/sketch.hpp"

namespace propsynth::synth {

/// Of one or more finite curves that span the probe's horizon, and their profile.
Sketch make_sketch(const Probe& probe, std::span<const Curve> curves, const Profile& profile);

}  // namespace propsynth::synth
