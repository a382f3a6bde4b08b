#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

namespace propsynth::features {

using Curve = std::span<const double>;

/// A curve within this many times the engine's negligible value is solver noise.
inline constexpr double noise_factor = 10;

/// A curve must move by this share of its size, which is ten times the solver's error.
inline constexpr double least_movement = 1e-3;
/// A reversal by this share of a curve's range is a turn.
inline constexpr double least_prominence = 0.05;

/// The values from `low` to `high`. Empty until one is added.
struct Interval {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void add(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  void add(Interval other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
  }
  [[nodiscard]] double width() const { return high - low; }
  [[nodiscard]] double centre() const { return low / 2 + high / 2; }
  [[nodiscard]] double magnitude() const { return std::max(-low, high); }
  bool operator==(const Interval&) const = default;
};

Interval hull(Curve curve);

/// How many values come before the first that is not a finite number.
std::size_t finite_length(Curve curve);

/// The value with about this share of the others below it.
double quantile(std::vector<double> values, double share);
inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

/// Whether every `stride`th value shows all that the curve does: no extreme between them, and no large jump.
bool survives_thinning(Curve curve, std::size_t stride);
std::vector<double> thinned(Curve curve, std::size_t stride);

/// Peaks and troughs, which alternate.
struct Turns {
  std::vector<std::size_t> at;
  bool first_is_peak = true;
  std::size_t pending = 0;  ///< The furthest point after the last turn, from which the curve has not come back.
};

/// The first `most` reversals by more than `prominence`.
Turns find_turns(Curve curve, double prominence, std::size_t most);

}  // namespace propsynth::features
