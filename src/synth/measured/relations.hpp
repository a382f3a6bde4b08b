// Properties of two species.
#pragma once

#include "measures.hpp"
#include "propsynth/synth/synthesize.hpp"
#include "synth/proposal.hpp"

namespace propsynth::synth {

/// Proposes the strongest few among `options.pairs`. `measures` is by species, and null for one that has none.
std::vector<Proposal> propose_relations(std::span<const Measures* const> measures, const Options& options);

/// The holes have made-up values, to check a template against.
Holes all_relation_holes();

}  // namespace propsynth::synth
