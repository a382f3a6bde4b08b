#pragma once

#include "subjects.hpp"

namespace propsynth::synth {

/// Fills each guard that has `measurements` with their ranges over so many samples.
std::vector<Proposal> propose_ranges(const sim::Engine& engine, std::span<const Settled> all, std::size_t samples,
                                     const Options& options);

/// Throws InputError unless a template's text is one number for each sample of `{x}`.
void require_measurement(std::string_view text);

}  // namespace propsynth::synth
