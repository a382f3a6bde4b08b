#pragma once

#include "system.hpp"

namespace propsynth::sim {

/// Replaces each comparison and rounding that can flip within a step, in rates and triggers, by the mode of a switch.
void hold_switches(System& system);

/// A model at rest takes long steps, and would step over a smooth pulse or a period of a function of time. This adds
/// states whose own error control slows the steps down in advance.
void add_time_probes(System& system);

/// The slots of time itself, and of the states that only count it.
std::set<Slot> clocks_of(const System& system);

}  // namespace propsynth::sim
