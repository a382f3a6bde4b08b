#pragma once

#include <array>

#include "propsynth/features/overshoots.hpp"
#include "propsynth/features/profile.hpp"

namespace propsynth::features {

inline constexpr std::array numbered_turns{Landmark::turn1, Landmark::turn2, Landmark::turn3, Landmark::turn4};

struct Point {
  std::size_t step = 0;
  double value = 0;
  Interval values;  ///< From that on the grid to that of the whole curve, if the landmark lies between two points.
};

class Landmarks {
 public:
  Landmarks() = default;
  /// A curve that lacks a turn has it at the furthest point that it got to.
  Landmarks(Curve curve, const Profile& profile, std::span<const Overshoot> overshoots = {});

  [[nodiscard]] const Point& operator[](Landmark landmark) const { return points_[static_cast<std::size_t>(landmark)]; }

 private:
  std::array<Point, landmark_count> points_;
};

}  // namespace propsynth::features
