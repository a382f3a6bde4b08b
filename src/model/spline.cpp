#include "propsynth/model/spline.hpp"

namespace propsynth::model {
namespace {

/// A quartic less its start, in powers of the fraction, which is the quickest form to evaluate.
struct Powers {
  explicit Powers(const Quartic& shape) {
    const auto [a, b, c, d, e] = shape.controls;
    const std::array rise{b - a, c - a, d - a, e - a};
    terms = {4 * rise[0], 6 * rise[1] - 12 * rise[0], 4 * rise[2] + 12 * (rise[0] - rise[1]),
             rise[3] + 6 * rise[1] - 4 * (rise[0] + rise[2])};
  }

  [[nodiscard]] double rise(double x) const { return x * (terms[0] + x * (terms[1] + x * (terms[2] + x * terms[3]))); }
  [[nodiscard]] double slope(double x) const {
    return terms[0] + x * (2 * terms[1] + x * (3 * terms[2] + x * 4 * terms[3]));
  }

  std::array<double, 4> terms{};
};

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

double Quartic::at(double fraction) const {
  const auto [low, high] = bounds();
  return std::isfinite(start()) ? std::clamp(start() + Powers(*this).rise(fraction), low, high) : start();
}

/// This is de Casteljau's algorithm.
std::pair<Quartic, Quartic> Quartic::split(double fraction) const {
  if (!std::isfinite(start())) return {*this, *this};
  const auto between = [&](double a, double b) { return a + fraction * (b - a); };
  const auto [a, b, c, d, e] = controls;
  const std::array first{between(a, b), between(b, c), between(c, d), between(d, e)};
  const std::array second{between(first[0], first[1]), between(first[1], first[2]), between(first[2], first[3])};
  const std::array third{between(second[0], second[1]), between(second[1], second[2])};
  const double middle = between(third[0], third[1]);
  return {{{a, first[0], second[0], third[0], middle}}, {{middle, third[1], second[2], first[3], e}}};
}

/// Newton's method, which gives way to bisection when it leaves the bracket.
double Quartic::crossing(double level) const {
  constexpr int most_rounds = 60;
  constexpr double settled = 1e-7;  // The error after a step is about the square of the step.
  const Powers powers(*this);
  const double wanted = level - start();
  double low = 0;
  double high = 1;
  double fraction = wanted / (end() - start());
  for (int round = 0; round < most_rounds; ++round) {
    const double gap = powers.rise(fraction) - wanted;
    const double next = fraction - gap / powers.slope(fraction);
    if (gap == 0) break;
    if (std::abs(next - fraction) <= settled * fraction) return next;
    ((gap < 0) == (wanted > 0) ? low : high) = fraction;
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
  spline.pieces_.reserve(values.size());
  for (std::size_t k = 0; k < values.size(); ++k)
    spline.hold(times[k], times[std::min(k + 1, values.size() - 1)], values[k]);
  return spline;
}

void Spline::clear() {
  pieces_.clear();
  blocks_.clear();
  bounds_ = {};
  end_ = -1;
}

bool Spline::rests_at(double value) const {
  return !pieces_.empty() && pieces_.back().shape.controls == Quartic::constant(value).controls;
}

std::size_t Spline::index(double time) const {
  if (size() < 2 || time < pieces_[1].from) return 0;
  return std::ranges::upper_bound(pieces_, time, {}, &Piece::from) - pieces_.begin() - 1;
}

double Spline::at(double time) const {
  if (pieces_.empty()) return NAN;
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
