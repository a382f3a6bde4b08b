#pragma once

#include "subjects.hpp"

namespace propsynth::synth {

/// What the pilot samples do with room to spare: for each species its behaviour and any unranked template, and then a
/// few statements about `options.pairs`.
std::vector<Proposal> propose_qualitative(const sim::Engine& engine, std::span<const Settled> all,
                                          const Options& options);

/// The qualitative templates that have a rank, lowest first, and then the others.
std::vector<const Template*> qualitative_templates(const Options& options);

}  // namespace propsynth::synth
