#include "overshoots.hpp"

#include <cmath>

#include "bands.hpp"
#include "propsynth/logic/clock.hpp"

namespace propsynth::synth {

Interval Observed::whole_hull() const {
  Interval all = hull(values);
  for (const Overshoot& overshoot : overshoots) all.add(overshoot.value);
  return all;
}

Interval Observed::excess() const {
  Interval furthest{0, 0};
  for (const auto& [step, value] : overshoots) {
    const auto [low, high] = std::minmax(values[step], values[step + 1]);
    furthest.add(value - std::clamp(value, low, high));
  }
  return furthest;
}

void Observed::join_to_nearest() {
  for (auto& [step, value] : overshoots) {
    if (std::abs(values[step + 1] - value) < std::abs(values[step] - value)) ++step;
  }
}

void Observed::reveal() {
  const std::vector<double> plain = values;
  for (auto& [step, value] : overshoots) {
    ++step;
    // Of a peak and a trough in one cell, only the larger can be shown.
    if (std::abs(value - plain[step]) > std::abs(values[step] - plain[step])) std::swap(value, values[step]);
  }
}

void Observed::show_extremes() {
  join_to_nearest();
  for (Overshoot& overshoot : overshoots) overshoot.step = std::max<std::size_t>(overshoot.step, 1) - 1;
  reveal();
}

std::vector<Overshoot> find_overshoots(const model::Spline& spline, Curve times, Curve values) {
  constexpr double solver_noise = 1e-6;
  const Interval levels = hull(values);
  const double least = std::max(band_margin / 5 * levels.width(), solver_noise * levels.magnitude());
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
  return found;
}

}  // namespace propsynth::synth
