#pragma once

#include <cmath>
#include <functional>

#include "propsynth/model/approximate.hpp"

namespace propsynth::support {

/// The whole curve of a function from 0 to `end`, in as many steps as a solver might take.
inline model::Spline spline_of(const std::function<double(double time)>& form, double end) {
  constexpr int steps = 40;
  model::Spline spline;
  const model::Sampler sample = [&](double time, std::span<double> values) { values[0] = form(time); };
  for (int k = 0; k < steps; ++k) approximate(spline, end * k / steps, end * (k + 1) / steps, {}, sample);
  spline.hold(spline.end(), end, form(end));
  return spline;
}

}  // namespace propsynth::support
