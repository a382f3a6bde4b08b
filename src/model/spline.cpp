#include "propsynth/model/spline.hpp"

namespace propsynth::model {
namespace {

/// The value and the slope, by de Casteljau's algorithm.
std::pair<double, double> trend(std::array<double, 5> values, double fraction) {
  for (std::size_t count = 4; count > 1; --count) {
    for (std::size_t i = 0; i < count; ++i) values[i] += fraction * (values[i + 1] - values[i]);
  }
  const double rise = values[1] - values[0];
  return {values[0] + fraction * rise, 4 * rise};
}

bool is_constant(const Quartic& shape) {
  return !std::isfinite(shape.start()) ||
         std::ranges::all_of(shape.controls, [&](double control) { return control == shape.start(); });
}

/// Adds the ends of an arc that lie in a stretch of time.
void add_ends(Extremes& found, const Arc& arc, double from, double to) {
  const double last = std::max(arc.from, previous_instant(arc.to));
  if (from <= arc.from && arc.from <= to) found.add({arc.from, arc.shape.start()});
  if (from <= last && last <= to) found.add({last, arc.shape.end()});
}

bool could_widen(const Extremes& found, Bounds bounds) {
  return bounds.low < found.lowest.value || bounds.high > found.highest.value || std::isinf(bounds.low);
}

}  // namespace

Quartic Quartic::through(const std::array<double, 5>& values) {
  // Differences keep a constant exact.
  const auto [start, a, b, c, end] = values;
  const std::array rise{a - start, b - start, c - start, end - start};
  return {{start, start + (48 * rise[0] - 36 * rise[1] + 16 * rise[2] - 3 * rise[3]) / 12,
           start + (120 * rise[1] - 64 * (rise[0] + rise[2]) + 13 * rise[3]) / 18,
           start + (16 * rise[0] - 36 * rise[1] + 48 * rise[2] - 13 * rise[3]) / 12, end}};
}

double Quartic::at(double fraction) const { return std::isfinite(start()) ? trend(controls, fraction).first : start(); }

Bounds Quartic::bounds() const {
  if (std::isnan(start())) return {-HUGE_VAL, HUGE_VAL};
  const auto [a, b, c, d, e] = controls;
  return {std::min(std::min(std::min(a, b), std::min(c, d)), e), std::max(std::max(std::max(a, b), std::max(c, d)), e)};
}

bool Quartic::is_monotone() const {
  return std::ranges::is_sorted(controls) || std::ranges::is_sorted(controls, std::greater());
}

std::pair<Quartic, Quartic> Quartic::halves() const {
  Quartic first;
  Quartic second = *this;
  for (std::size_t round = 0; round < 5; ++round) {
    first.controls[round] = second.start();
    for (std::size_t i = 0; i + round < 4; ++i) second.controls[i] += (second.controls[i + 1] - second.controls[i]) / 2;
  }
  return {first, second};
}

/// Newton's method, which gives way to bisection when it leaves the bracket.
double Quartic::crossing(double level) const {
  constexpr int most_rounds = 200;
  constexpr double settled = 1e-9;  // The error after a step is about the square of the step.
  std::array<double, 5> gaps = controls;
  for (double& gap : gaps) gap -= level;
  double low = 0;
  double high = 1;
  double fraction = gaps.front() / (gaps.front() - gaps.back());
  for (int round = 0; round < most_rounds; ++round) {
    const auto [gap, slope] = trend(gaps, fraction);
    const double next = fraction - gap / slope;
    if (gap == 0) break;
    if (std::abs(next - fraction) <= settled * fraction) return next;
    ((gap < 0) == (gaps.front() < 0) ? low : high) = fraction;
    fraction = low < next && next < high ? next : (low + high) / 2;
  }
  return fraction;
}

void Extremes::add(Point point) {
  has_nan |= std::isnan(point.value);
  if (point.value < lowest.value) lowest = point;
  if (point.value > highest.value) highest = point;
}

Extremes extremes(const Arc& arc) {
  Extremes found;
  add_ends(found, arc, arc.from, arc.to);
  Spline::search(
      arc, [&](double, double, Bounds bounds) { return could_widen(found, bounds); },
      [&](const Arc& part) { add_ends(found, part, arc.from, arc.to); });
  return found;
}

Spline Spline::holding(std::span<const double> times, std::span<const double> values) {
  Spline spline;
  spline.starts_.reserve(values.size());
  spline.shapes_.reserve(values.size());
  for (std::size_t k = 0; k < values.size(); ++k)
    spline.hold(times[k], times[std::min(k + 1, values.size() - 1)], values[k]);
  return spline;
}

void Spline::clear() {
  starts_.clear();
  shapes_.clear();
  blocks_.clear();
  bounds_ = {};
  end_ = -1;
}

void Spline::add(const Arc& arc) {
  end_ = arc.to;
  if (!starts_.empty() && starts_.back() >= arc.from) {
    shapes_.back() = arc.shape;
  } else if (!starts_.empty() && arc.shape.controls == shapes_.back().controls && is_constant(arc.shape)) {
    return;
  } else {
    if (size() % block_size == 0) blocks_.emplace_back();
    starts_.push_back(arc.from);
    shapes_.push_back(arc.shape);
  }
  const Bounds bounds = arc.shape.bounds();
  blocks_.back().add(bounds);
  if (std::isfinite(arc.shape.start())) bounds_.add(bounds);
}

std::size_t Spline::index(double time) const {
  return std::max<std::size_t>(std::ranges::upper_bound(starts_, time) - starts_.begin(), 1) - 1;
}

double Spline::at(double time) const {
  if (starts_.empty()) return NAN;
  const Arc found = arc(index(time));
  if (time <= found.from) return found.shape.start();
  return time >= previous_instant(found.to) ? found.shape.end()
                                            : found.shape.at((time - found.from) / (found.to - found.from));
}

Extremes Spline::extremes(double from, double to) const {
  Extremes found;
  found.add({from, at(from)});
  // Knowing the end lets the search pass over all that lies between the two.
  Extremes known = found;
  known.add({to, at(to)});
  search(
      from, to,
      [&](double, double, Bounds bounds) {
        return could_widen(found, bounds) && (bounds.low <= known.lowest.value || bounds.high >= known.highest.value);
      },
      [&](const Arc& part) { add_ends(found, part, from, to); });
  found.add({to, at(to)});
  return found;
}

}  // namespace propsynth::model
