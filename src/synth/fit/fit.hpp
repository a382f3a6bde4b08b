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

/// The bounds of least loss that at most `most_failures` of the pool's samples fail, if there are any. They are then
/// loosened by `slack`.
std::optional<Fit> fit(const Template& from, const Pool& pool, std::size_t most_failures, double slack, Random& random);

}  // namespace propsynth::synth
