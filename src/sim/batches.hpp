#pragma once

#include "propsynth/sim/engine.hpp"

namespace propsynth::sim {

/// Consecutive samples.
struct Samples {
  Purpose purpose = Purpose::nominal;
  std::uint64_t first = 0;
  std::size_t count = 1;
  /// If there are candidates, sample n is sample `n % each` of candidate `n / each`.
  std::span<const double> candidates;
  std::size_t each = 0;

  [[nodiscard]] Samples part(std::uint64_t start, std::size_t size) const {
    return {purpose, start, size, candidates, each};
  }
  [[nodiscard]] std::uint64_t number(std::size_t lane) const {
    return each == 0 ? first + lane : (first + lane) % each;
  }
};

/// Makes the samples, reusing the batch's memory. Used by one thread at a time.
using Filler = std::function<void(const Samples& samples, Batch& batch)>;

/// `Engine::run`, on the threads of the current TBB arena. A whole curve is expected to have about `arcs`.
void run_in_batches(const Request& request, const Observer& observer, const std::function<Filler()>& make_filler,
                    std::size_t arcs = 0);

}  // namespace propsynth::sim
