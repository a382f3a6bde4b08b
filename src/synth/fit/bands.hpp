// From the values that a pool showed to the edges that a formula states.
#pragma once

#include "synth/features.hpp"

namespace propsynth::synth {

/// Of the range, on each side of a band: fifty times the solver's error.
inline constexpr double band_margin = 0.005;

/// For initial values, which are no result of integration and need no margin.
Interval round_initial(Interval band);

/// With a margin for the solver's error.
Interval round_with_margin(Interval band, double range);

/// Each edge moves out by this share of itself, or of a quarter of the range where it is near zero.
Interval loosened(Interval band, double slack, double range);

/// The band to state for some levels: with room for what the pool cannot show, for `slack` and for the solver's error.
/// `fresh_room` is for levels that are the pool's very extremes, which other samples may pass.
Interval stated_band(Interval levels, const Profile& profile, double slack, double range, double fresh_room = 0);

}  // namespace propsynth::synth
