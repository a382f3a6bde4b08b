#pragma once

#include <map>

#include "propsynth/logic/signal.hpp"

namespace propsynth::logic {

/// Values at some times, as a signal.
struct Observed {
  using Curves = std::map<std::string, std::vector<double>>;

  Observed(std::vector<double> observed_at, const Curves& curves) : times(std::move(observed_at)) {
    for (const auto& [column, values] : curves) splines[column] = model::Spline::holding(times, values);
  }

  /// Read only at those times.
  [[nodiscard]] Signal sampled() const {
    return {Clock(times), [this](const std::string& column) -> const model::Spline& { return splines.at(column); }};
  }
  /// Read at every instant, with each value held until the next.
  [[nodiscard]] Signal held() const { return {Clock(), sampled().curve}; }

  std::vector<double> times;
  std::map<std::string, model::Spline> splines;
};

}  // namespace propsynth::logic
