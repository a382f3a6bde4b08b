#pragma once

#include "propsynth/model/traces.hpp"
#include "propsynth/sim/engine.hpp"

namespace propsynth::sim {

/// How many of some recorded runs are fitted to. The others are kept for certification.
constexpr std::uint64_t fitting_share(std::uint64_t runs) { return (runs + 1) / 2; }

/// An arm for each of the traces' conditions. A check sees the runs in order; `seed` decides which are fitted to.
/// On a grid, a run's values are interpolated linearly.
Arms replay(const std::shared_ptr<const model::Traces>& traces, std::uint64_t seed);

/// To the end of the shortest run or to `time`, at the runs' own spacing if they share an even one.
/// Throws InputError if a run ends before `time`.
model::Grid grid_of(const model::Traces& traces, std::optional<double> time);

}  // namespace propsynth::sim
