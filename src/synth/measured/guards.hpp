// Guards add what a shape leaves open: how early, how high, how often.
#pragma once

#include "measures.hpp"
#include "propsynth/synth/synthesize.hpp"
#include "synth/proposal.hpp"

namespace propsynth::synth {

/// Makes a proposal for each guard template whose holes the species has.
std::vector<Proposal> propose_guards(const Measures& measures, const Options& options);

/// Fills a measured shape, which has the same holes as a guard.
std::optional<Proposal> propose_shape(const Template& from, const Measures& measures, const Options& options);

/// The holes have made-up values, to check a template against.
Holes all_guard_holes(bool with_window);

}  // namespace propsynth::synth
