#pragma once

#include <optional>

#include "anneal.hpp"
#include "pool.hpp"
#include "synth/templates/skeleton.hpp"

namespace propsynth::synth {

struct Fit {
  Bounds bounds;  ///< Rounded outward, with a margin for numerical noise.
  /// The population let every constraint hold. If not, some bands overlap and the formula says less.
  bool ordered = false;
  bool is_empty = false;  ///< Half of its bands overlap, and a step between two takes no time.
};

struct FitOptions {
  std::size_t most_failures = 0;  ///< Of the pool's samples.
  double slack = 0;               ///< By which the best bounds are then loosened.
  std::size_t chains = 1;  ///< Of annealing. Without any, each bound is only pushed in turn as far as it will go.
};

/// The bounds of least loss that few enough of the pool's samples fail, if there are any.
std::optional<Fit> fit(const Template& from, const Pool& pool, const FitOptions& options, const Random& random);

}  // namespace propsynth::synth
