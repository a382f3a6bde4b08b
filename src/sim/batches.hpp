#pragma once

#include "propsynth/sim/engine.hpp"

namespace propsynth::sim {

/// Consecutive samples.
struct Samples {
  Purpose purpose = Purpose::nominal;
  std::uint64_t first = 0;
  std::size_t count = 1;
};

/// Makes the samples, reusing the batch's memory. Used by one thread at a time.
using Filler = std::function<void(const Samples& samples, Batch& batch)>;

/// `Engine::run`, on the threads of the current TBB arena.
void run_in_batches(const Request& request, const Observer& observer, const std::function<Filler()>& make_filler);

}  // namespace propsynth::sim
