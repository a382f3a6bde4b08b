#pragma once

#include "propsynth/sim/engine.hpp"

namespace propsynth::sim {

/// Makes the samples, reusing the batch's memory. Used by one thread at a time.
using Filler = std::function<void(const Samples& samples, Batch& batch)>;

/// A sampler that shares batches out among fillers, which it keeps for later runs. A whole curve is expected to have
/// about `arcs`.
std::unique_ptr<Sampler> batch_sampler(std::span<const View> views, std::function<Filler()> make_filler,
                                       std::size_t arcs = 0);

}  // namespace propsynth::sim
