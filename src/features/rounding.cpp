#include "propsynth/features/rounding.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "propsynth/model/digits.hpp"

namespace propsynth::features {
namespace {

constexpr std::array round_times{0.8, 1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0, 12.0};

/// Digits past these are taken for rounding error.
constexpr int significant_digits = 12;
/// A rounding step is at least this share of the value, so that `tidy` keeps it, and is never subnormal.
constexpr double least_relative_step = 1e-9;
constexpr double least_step = 1e3 * std::numeric_limits<double>::min();

double decade(double value) { return std::pow(10.0, std::floor(std::log10(value))); }

}  // namespace

double tidy(double value) {
  return model::to_digits(value, significant_digits) + 0.0;  // Never -0.
}

double round_down(double value, double resolution) {
  const double step = decade(std::max({resolution, least_relative_step * std::abs(value), least_step}));
  const double steps = std::round(value / step);
  const double nearest = tidy(steps * step);
  return nearest <= value ? nearest : tidy((steps - 1) * step);
}

double round_up(double value, double resolution) { return 0.0 - round_down(-value, resolution); }

double round_time_down(double time) {
  const double unit = decade(time);
  return tidy(unit * *std::prev(std::ranges::upper_bound(round_times, tidy(time / unit))));
}

double round_time_up(double time) {
  const double unit = decade(time);
  return tidy(unit * *std::ranges::lower_bound(round_times, tidy(time / unit)));
}

}  // namespace propsynth::features
