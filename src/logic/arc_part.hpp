#pragma once

#include "propsynth/model/spline.hpp"

namespace propsynth::logic {

/// The shape of an arc between two times within it.
inline model::Quartic part_of(const model::Arc& arc, double from, double to) {
  model::Quartic shape = arc.shape;
  if (to < arc.to) shape = shape.split((to - arc.from) / (arc.to - arc.from)).first;
  if (from > arc.from) shape = shape.split((from - arc.from) / (to - arc.from)).second;
  return shape;
}

}  // namespace propsynth::logic
