#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "curve.hpp"
#include "propsynth/synth/template.hpp"

namespace propsynth::synth {

/// What a few curves say about their population. It settles which peak or trough each landmark means, so that the
/// landmarks of all samples correspond.
struct Profile {
  std::vector<double> typical;  ///< The most central of the curves.
  std::vector<double> middle;   ///< The median at each step.
  std::vector<Interval> envelope;
  double size = 0;   ///< The largest magnitude.
  double range = 0;  ///< The scale that band widths are measured on; 0 only if every value is 0.

  bool moves = false;           ///< By more than the population spreads.
  std::size_t turns = 0;        ///< Reversals by over 5% of a curve's range.
  std::size_t large_turns = 0;  ///< By over 30%.

  Landmark extreme = Landmark::highest;  ///< What `Landmark::extreme` stands for.
  double prominence = 0;                 ///< Of the numbered turns, as a share of a curve's range.
  bool first_turn_is_peak = true;

  [[nodiscard]] bool meets(const Conditions& conditions) const;
  /// But for the hair by which a solver undershoots zero.
  [[nodiscard]] bool never_negative() const { return hull(typical).low > -1e-3 * range; }
};

/// Of one or more finite curves of one length. Those that stay below `negligible` are only noise.
Profile make_profile(std::span<const Curve> curves, double negligible = 0);

struct Point {
  std::size_t step = 0;
  double value = 0;
};

class Landmarks {
 public:
  Landmarks() = default;
  /// A curve that lacks a turn has it at the furthest point that it got to.
  Landmarks(Curve curve, const Profile& profile);

  [[nodiscard]] const Point& operator[](Landmark landmark) const { return points_[static_cast<std::size_t>(landmark)]; }

 private:
  std::array<Point, landmark_count> points_;
};

}  // namespace propsynth::synth
