#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "propsynth/features/curve.hpp"
#include "propsynth/sim/engine.hpp"

namespace propsynth::features {

/// A point that can be found on each curve of a population.
enum class Landmark : std::uint8_t { start, end, highest, lowest, extreme, turn1, turn2, turn3, turn4 };
inline constexpr std::size_t landmark_count = 9;

/// What a few curves say about their population. It settles which peak or trough each landmark means, so that the
/// landmarks of all samples correspond.
struct Profile {
  std::vector<double> typical;  ///< The most central of the curves.
  std::vector<double> middle;   ///< The median at each step.
  std::vector<Interval> envelope;
  double size = 0;   ///< The largest magnitude.
  double range = 0;  ///< The scale that band widths are measured on; 0 only if every value is 0.

  bool moves = false;             ///< By more than the population spreads.
  bool is_irregular = false;      ///< Samples move severalfold but not together, or no shape fits them all.
  std::optional<bool> dies_down;  ///< As in `HorizonChoice`, if it is known.
  std::size_t turns = 0;          ///< Reversals by over 5% of a curve's range.
  std::size_t large_turns = 0;    ///< By over 30%.

  Landmark extreme = Landmark::highest;  ///< What `Landmark::extreme` stands for.
  double prominence = 0;                 ///< Of the numbered turns, as a share of a curve's range.
  bool first_turn_is_peak = true;

  /// The grid misses most of the range, so its points are replaced by the extremes before them.
  bool has_hidden_spikes = false;
  bool starts_late = false;  ///< The first values are results of integration.

  // What the pool cannot show, and bounds have to leave room for.
  double noise = 0;       ///< The usual jitter between two points, and so about what is missed between them.
  Interval excess{0, 0};  ///< How far curves go below and above their points, unless the pool has them whole.
  double scarcity = 0;    ///< The share by which fresh samples may spread further than a few recorded ones.
  double gap = 0;         ///< How far in time a point of the grid may be from an observation.

  [[nodiscard]] Interval with_room(Interval levels) const {
    const double room = noise + scarcity * levels.width();
    const double low = levels.low - room + excess.low;
    return {never_negative() ? std::max(low, std::min(levels.low, 0.0)) : low, levels.high + room + excess.high};
  }
  [[nodiscard]] bool never_negative() const {
    constexpr double undershoot = 1e-3;  // A solver may go below zero by this share of the range.
    return hull(typical).low > -undershoot * range;
  }
};

/// Whether a curve moves by half of its own size, and by enough of the population's for a band to show it.
inline bool moves_severalfold(Interval levels, double size) {
  constexpr double own_share = 0.5;
  constexpr double population_share = 0.02;
  return levels.width() > std::max(own_share * levels.magnitude(), population_share * size);
}

/// There must be one or more curves, all finite and of one length.
Profile make_profile(std::span<const Curve> curves, const sim::EngineTraits& traits = {});

}  // namespace propsynth::features
