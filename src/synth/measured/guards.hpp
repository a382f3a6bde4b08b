// Guards add what a shape leaves open: how early, how high, how often.
#pragma once

#include "measures.hpp"
#include "propsynth/synth/synthesize.hpp"
#include "synth/proposal.hpp"

namespace propsynth::synth {

/// One for each guard template whose holes the species has.
std::vector<Proposal> propose_guards(const Measures& measures, const Options& options);

/// For a measured shape, which has the holes of a guard.
std::optional<Proposal> propose_shape(const Template& from, const Measures& measures, const Options& options);

/// With made-up values, to check a template against.
Holes all_guard_holes(bool with_window);

}  // namespace propsynth::synth
