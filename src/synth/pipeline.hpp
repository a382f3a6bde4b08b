#pragma once

#include "job.hpp"

namespace propsynth::synth {

/// What a pipeline finds beside the shapes, which stay with their jobs.
struct Yield {
  smc::Census census;
  std::vector<Proposal> extras;  ///< The certified guards and relations.
};

/// Takes all jobs through rounds of pilot, pool, fit and certification, with one integration a stage for as many
/// species as fit in memory.
Yield run_pipeline(const sim::Engine& engine, const Options& options, std::span<Job> jobs);

}  // namespace propsynth::synth
