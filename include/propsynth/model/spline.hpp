#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

namespace propsynth::model {

/// The instants are the floating-point numbers from 0 on, so each has a next one and all but 0 a previous one.
inline double next_instant(double time) { return std::bit_cast<double>(std::bit_cast<std::uint64_t>(time + 0.0) + 1); }
inline double previous_instant(double time) {
  return time > 0 ? std::bit_cast<double>(std::bit_cast<std::uint64_t>(time) - 1) : 0;
}

/// Bounds on some values. They are infinite if one of the values is not a number.
struct Bounds {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void add(Bounds other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
  [[nodiscard]] double magnitude() const { return std::max({-low, high, 0.0}); }
};

/// A quartic in Bernstein form, which starts at its first control value, ends at its last, and stays between the least
/// and the greatest. Either all of them are finite, or all are the same.
struct Quartic {
  std::array<double, 5> controls{};

  static Quartic constant(double value) { return {{value, value, value, value, value}}; }

  [[nodiscard]] double start() const { return controls.front(); }
  [[nodiscard]] double end() const { return controls.back(); }
  [[nodiscard]] double at(double fraction) const;
  [[nodiscard]] Bounds bounds() const {
    const auto [a, b, c, d, e] = controls;
    if (std::isnan(a)) return {-HUGE_VAL, HUGE_VAL};
    return {std::min(std::min(std::min(a, b), std::min(c, d)), e),
            std::max(std::max(std::max(a, b), std::max(c, d)), e)};
  }
  /// Whether its controls are, which is enough for the curve to be.
  [[nodiscard]] bool is_monotone() const {
    const auto [a, b, c, d, e] = controls;
    return !(std::min(std::min(b - a, c - b), std::min(d - c, e - d)) < 0) ||
           !(std::max(std::max(b - a, c - b), std::max(d - c, e - d)) > 0);
  }
  /// Its parts before and after a fraction.
  [[nodiscard]] std::pair<Quartic, Quartic> split(double fraction) const;
  /// The fraction at which it takes a level that lies strictly between its start and its end.
  [[nodiscard]] double crossing(double level) const;
};

/// The controls of the quartic through five evenly spaced values. Differences keep a constant exact.
template <class Value>
std::array<Value, 5> controls_through(const std::array<Value, 5>& values) {
  const auto& [start, a, b, c, end] = values;
  const std::array<Value, 4> rise{a - start, b - start, c - start, end - start};
  return {start, start + (48 * rise[0] - 36 * rise[1] + 16 * rise[2] - 3 * rise[3]) * (1.0 / 12),
          start + (120 * rise[1] - 64 * (rise[0] + rise[2]) + 13 * rise[3]) * (1.0 / 18),
          start + (16 * rise[0] - 36 * rise[1] + 48 * rise[2] - 13 * rise[3]) * (1.0 / 12), end};
}

/// A quartic from one instant until just before another, where it has its last value.
struct Arc {
  double from = 0;
  double to = 0;
  Quartic shape;
};

struct Extremes {
  struct Point {
    double time = 0;
    double value = 0;
  };
  Point lowest{0, std::numeric_limits<double>::infinity()};
  Point highest{0, -std::numeric_limits<double>::infinity()};
  bool has_nan = false;

  void add(Point point);
};

/// One quantity of one sample at every instant: a quartic for each step, with jumps where two do not meet.
class Spline {
 public:
  /// Holds each value until the next time.
  static Spline holding(std::span<const double> times, std::span<const double> values);

  /// Keeps the memory.
  void clear();
  /// It starts where the last arc ends, and replaces that one if that has no length.
  [[gnu::always_inline]] void add(const Arc& arc) {
    end_ = arc.to;
    const auto [a, b, c, d, e] = arc.shape.controls;
    const Bounds bounds = arc.shape.bounds();
    const bool replaces = !pieces_.empty() && pieces_.back().from >= arc.from;
    if (!replaces && bounds.low == bounds.high && rests_at(a)) return;
    if (!replaces && size() % block_size == 0) blocks_.emplace_back();
    Piece& piece = replaces ? pieces_.back() : pieces_.emplace_back();
    piece = {arc.from, {{a, b, c, d, e}}};
    blocks_.back().add(bounds);
    if (std::isfinite(bounds.low)) bounds_.add(bounds);
  }
  void hold(double from, double to, double value) { add({from, to, Quartic::constant(value)}); }

  [[nodiscard]] std::size_t size() const { return pieces_.size(); }
  [[nodiscard]] Arc arc(std::size_t i) const { return {pieces_[i].from, end_of(i + 1), pieces_[i].shape}; }
  /// The last instant that it knows. Before it has an arc, that is negative.
  [[nodiscard]] double end() const { return end_; }
  /// Of its finite values, and a little wider.
  [[nodiscard]] Bounds bounds() const { return bounds_; }

  /// Past its end, it keeps its last value.
  [[nodiscard]] double at(double time) const;
  /// The first times at which they are taken, with both ends included.
  [[nodiscard]] Extremes extremes(double from, double to) const;

  /// Goes through the arcs that meet a stretch of time, in order. `matters(from, to, bounds)` is asked of ever smaller
  /// parts for as long as it says yes, and `see` gets the monotone arcs of which it still does.
  template <class Matters, class See>
  void search(double from, double to, const Matters& matters, const See& see) const {
    for (std::size_t i = index(from); i < size() && pieces_[i].from <= to;) {
      const std::size_t last = std::min(size(), (i / block_size + 1) * block_size);
      if (matters(pieces_[i].from, end_of(last), blocks_[i / block_size])) {
        for (; i < last && pieces_[i].from <= to; ++i) {
          if (matters(pieces_[i].from, end_of(i + 1), pieces_[i].shape.bounds())) search(arc(i), matters, see);
        }
      }
      i = last;
    }
  }

  /// The same within an arc that matters.
  template <class Matters, class See>
  static void search(const Arc& arc, const Matters& matters, const See& see, int halvings = most_halvings) {
    const double middle = arc.from + (arc.to - arc.from) / 2;
    if (halvings == 0 || arc.shape.is_monotone() || middle <= arc.from || middle >= arc.to) return see(arc);
    const auto [first, second] = arc.shape.split(0.5);
    if (matters(arc.from, middle, first.bounds())) search({arc.from, middle, first}, matters, see, halvings - 1);
    if (matters(middle, arc.to, second.bounds())) search({middle, arc.to, second}, matters, see, halvings - 1);
  }

 private:
  static constexpr std::size_t block_size = 8;
  /// Each one quarters what is missed of a peak, so these leave a trillionth of an arc's range.
  static constexpr int most_halvings = 20;

  [[nodiscard]] double end_of(std::size_t count) const { return count < size() ? pieces_[count].from : end_; }
  [[nodiscard]] std::size_t index(double time) const;
  [[nodiscard]] bool rests_at(double value) const;

  struct Piece {
    double from;
    Quartic shape;
  };

  std::vector<Piece> pieces_;
  std::vector<Bounds> blocks_;  ///< Of each few arcs, so that a search can pass over most of them.
  Bounds bounds_;
  double end_ = -1;
};

/// Of one arc, with both ends included.
Extremes extremes(const Arc& arc);

}  // namespace propsynth::model
