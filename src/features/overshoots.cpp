#include "propsynth/features/overshoots.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "propsynth/logic/clock.hpp"

namespace propsynth::features {
namespace {

/// See `Overshoot::held`. A spike that holds under `least_share` of its height for that long is taken in full.
double held_value(const model::Spline& spline, Curve times, Curve values, const Overshoot& overshoot) {
  constexpr double holds_in_horizon = 20'000;
  constexpr double least_share = 0.1;
  const double sign = overshoot.value > values[overshoot.step] ? 1 : -1;
  const double base = std::max(sign * values[overshoot.step], sign * values[overshoot.step + 1]);
  const double half = (times.back() - times.front()) / holds_in_horizon / 2;
  const double from = times[overshoot.step];
  const auto sample_count = static_cast<int>((times[overshoot.step + 1] - from) / half) + 1;
  double held = base;
  std::array<double, 3> latest{base, base, base};
  for (int k = 0; k <= sample_count; ++k) {
    latest = {latest[1], latest[2], sign * spline.at(from + k * half)};
    held = std::max(held, std::ranges::min(latest));
  }
  return held - base < least_share * (sign * overshoot.value - base) ? overshoot.value : sign * held;
}

}  // namespace

Interval Observed::whole_hull() const {
  Interval all = hull(values);
  for (const Overshoot& overshoot : overshoots) all.add(overshoot.value);
  return all;
}

Interval Observed::excess() const {
  Interval furthest{0, 0};
  for (const auto& [step, value, held] : overshoots) {
    const auto [low, high] = std::minmax(values[step], values[step + 1]);
    furthest.add(value - std::clamp(value, low, high));
  }
  return furthest;
}

void Observed::join_to_nearest() {
  for (auto& [step, value, held] : overshoots) {
    if (std::abs(values[step + 1] - value) < std::abs(values[step] - value)) ++step;
  }
}

void Observed::reveal() {
  const std::vector<double> plain = values;
  for (Overshoot overshoot : std::exchange(overshoots, {})) {
    const std::size_t step = ++overshoot.step;
    overshoots.push_back(overshoot);
    // Of a peak and a trough in one cell, only the larger can be shown.
    if (std::abs(overshoot.held - plain[step]) > std::abs(values[step] - plain[step]))
      overshoots.push_back({step, std::exchange(values[step], overshoot.held)});
  }
}

void Observed::show_extremes() {
  join_to_nearest();
  for (Overshoot& overshoot : overshoots) overshoot = {std::max<std::size_t>(overshoot.step, 1) - 1, overshoot.value};
  reveal();
}

std::vector<Overshoot> find_overshoots(const model::Spline& spline, Curve times, Curve values) {
  constexpr double least_share = 1e-3;   // Every band has room for this share of the range.
  constexpr double solver_noise = 1e-6;  // This share of the size may be the solver's error.
  constexpr double range_parts = 4;      // A large spike passes the grid's values by a quarter of their range.
  const Interval levels = hull(values);
  const double least = std::max(least_share * levels.width(), solver_noise * levels.magnitude());
  const logic::Clock clock(times);
  const auto cell_of = [&](double time) {
    return std::clamp<std::size_t>(clock.count_before(model::next_instant(time)), 1, times.size() - 1) - 1;
  };
  const auto shown = [&](std::size_t cell) {
    const auto [low, high] = std::minmax(values[cell], values[cell + 1]);
    return Interval{low - least, high + least};
  };
  const auto matters = [&](double from, double to, model::Bounds bounds) {
    const std::size_t cell = cell_of(from);
    if (to > times[cell + 1]) return bounds.high - bounds.low > least;
    return bounds.low < shown(cell).low || bounds.high > shown(cell).high;
  };

  std::vector<Overshoot> found;
  const auto see = [&](double time, double value) {
    const std::size_t cell = cell_of(time);
    const bool is_above = value > shown(cell).high;
    if (time < times.front() || time > times.back() || !std::isfinite(value)) return;
    if (!is_above && !(value < shown(cell).low)) return;
    if (!std::isfinite(values[cell] + values[cell + 1])) return;
    for (auto known = found.rbegin(); known != found.rend() && known->step == cell; ++known) {
      if ((known->value > values[cell]) != is_above) continue;
      known->value = is_above ? std::max(known->value, value) : std::min(known->value, value);
      return;
    }
    found.push_back({cell, value});
  };
  spline.search(times.front(), times.back(), matters, [&](const model::Arc& arc) {
    see(arc.from, arc.shape.start());
    see(std::max(arc.from, model::previous_instant(arc.to)), arc.shape.end());
  });
  for (Overshoot& overshoot : found) {
    const bool is_large =
        std::abs(overshoot.value - std::clamp(overshoot.value, levels.low, levels.high)) > levels.width() / range_parts;
    overshoot.held = is_large ? held_value(spline, times, values, overshoot) : overshoot.value;
  }
  return found;
}

}  // namespace propsynth::features
