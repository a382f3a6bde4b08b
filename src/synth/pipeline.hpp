#pragma once

#include "species_search.hpp"

namespace propsynth::synth {

/// What a pipeline finds beside the shapes, which stay with their jobs.
struct PipelineResult {
  smc::SampleCounts counts;
  std::vector<Proposal> extras;  ///< The certified guards, relations and qualitative properties.
};

/// Takes all jobs through rounds of pilot, pool, fit and certification, with one integration a stage for as many
/// species as fit in memory.
PipelineResult run_pipeline(const sim::Engine& engine, const Options& options, std::span<SpeciesSearch> searches);

}  // namespace propsynth::synth
