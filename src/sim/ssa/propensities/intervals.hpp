#pragma once

#include "propsynth/expr/graph.hpp"

namespace propsynth::sim {

/// Encloses the numbers that something takes, up to rounding. Both ends are NaN if it is known to take none.
struct Interval {
  double low = 0;
  double high = 0;

  [[nodiscard]] bool is_point() const { return !(low < high); }
};

/// Encloses `op` of all operands within the intervals. It tightens to the value as they do, wherever `op` is
/// continuous.
Interval enclose(expr::Op op, Interval a, Interval b, Interval c);
/// This is tighter than a product, which cannot know that its factors are the same.
Interval enclose_square(Interval a);

}  // namespace propsynth::sim
