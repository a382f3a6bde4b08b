// Bounds are searched for on a grid, and have to hold on the whole curve. This is what the grid misses.
#pragma once

#include <memory>
#include <vector>

#include "propsynth/features/curve.hpp"
#include "propsynth/logic/measure.hpp"
#include "propsynth/model/spline.hpp"

namespace propsynth::features {

/// An extreme between two points that goes beyond both.
struct Overshoot {
  std::size_t step;  ///< Of the point that it is taken with, which at first is the one before it.
  double value;
  /// The level that the extreme holds for a 20,000th of the horizon. A claim asks a spike to reach no more than this,
  /// so that a finely sampled trace of the same curve satisfies it too.
  double held = value;
};

/// One sample of one species.
struct Observed {
  std::vector<double> values;
  std::vector<Overshoot> overshoots;
  std::shared_ptr<const logic::Figures> figures;  ///< Only of a pilot sample.

  [[nodiscard]] Interval whole_hull() const;
  /// How far the overshoots go below their two points, as a negative number, and above them.
  [[nodiscard]] Interval excess() const;
  /// Takes each overshoot with the one of its two points that comes closer to it.
  void join_to_nearest();
  /// Takes each overshoot with the point after it, and moves that to where it is held, so that the values alone show
  /// every spike. The point's own value becomes an overshoot.
  void reveal();
  /// Raises or lowers the nearest point to each overshoot, for a picture. The first point stays.
  void show_extremes();
};

/// Returns them in order of time, without those under a thousandth of the curve's range, for which every band has room.
std::vector<Overshoot> find_overshoots(const model::Spline& spline, Curve times, Curve values);

}  // namespace propsynth::features
