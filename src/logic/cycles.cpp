#include "cycles.hpp"

#include <numeric>

#include "inequalities.hpp"

namespace propsynth::logic {
namespace {

using Point = model::Extremes::Point;

/// A swing covers at least one of these shares of the range, so that a shoulder or noise starts no cycle. The largest
/// is tried first, since it also passes over a second peak in each cycle.
constexpr std::array least_swing{0.6, 0.3, 0.1};
/// Swings of this share that are irregular end the search. Smaller ones are tried only for a smooth curve that dies
/// down.
constexpr double usual_swing = 0.3;
/// Swings under these shares of the curve's present size, and of its largest, may be the solver's own.
constexpr double noise_of_present = 1e-3;
constexpr double noise_of_largest = 1e-4;
/// The last cycles are regular if each is within this share of their mean length.
constexpr double most_irregularity = 0.3;
/// This many swings make one period and a check on it. Noise makes a few regular ones by chance, and needs more.
constexpr std::size_t least_swings = 3;
constexpr std::size_t least_noisy_swings = 6;
/// A noisy curve oscillates only if it correlates this well with itself one period earlier.
constexpr double least_correlation = 0.6;
constexpr std::size_t most_swings = 8;
/// The stretch is cut to this share of itself a few times, to get past a large transient or follow a damped
/// oscillation.
constexpr double kept_share = 0.7;
constexpr int most_cuts = 10;

class TurnFinder {
 public:
  TurnFinder(Point start, double prominence) : prominence_(prominence), lowest_(start), highest_(start) {}

  /// Whether values within these bounds could move a turn or make one.
  [[nodiscard]] bool heeds(model::Bounds bounds) const {
    return bounds.high > (direction_ < 0 ? lowest_.value + prominence_ : highest_.value) ||
           bounds.low < (direction_ > 0 ? highest_.value - prominence_ : lowest_.value);
  }

  void see(Point point) {
    if (point.value > highest_.value) highest_ = point;
    if (point.value < lowest_.value) lowest_ = point;
    if (direction_ <= 0 && point.value - lowest_.value > prominence_) {
      if (std::exchange(direction_, 1) != 0) turns.push_back(lowest_);
      highest_ = point;
    } else if (direction_ >= 0 && highest_.value - point.value > prominence_) {
      if (std::exchange(direction_, -1) != 0) turns.push_back(highest_);
      lowest_ = point;
    }
  }

  std::vector<Point> turns;

 private:
  double prominence_;
  int direction_ = 0;
  Point lowest_;
  Point highest_;
};

/// The time at which a swing is half done is far better defined than that of a flat or noisy peak.
double middle_of_swing(const model::Spline& curve, Point from, Point to) {
  const Relation relation = to.value > from.value ? Relation::greater_equal : Relation::less_equal;
  return when(curve, relation, std::midpoint(from.value, to.value), {from.time, to.time}).first(true).value_or(to.time);
}

std::optional<Cycles> cycles_of(const model::Spline& curve, std::span<const Point> turns, Stretch stretch,
                                std::size_t least) {
  if (turns.size() <= least) return std::nullopt;
  const double half_way = std::midpoint(stretch.first, stretch.last);
  const auto late =
      static_cast<std::size_t>(std::ranges::count_if(turns, [&](Point turn) { return turn.time > half_way; }));
  turns = turns.last(std::clamp(late, least + 1, most_swings + 1));
  std::vector<double> times;
  for (std::size_t i = 1; i < turns.size(); ++i) times.push_back(middle_of_swing(curve, turns[i - 1], turns[i]));
  std::vector<double> lengths;
  for (std::size_t i = 2; i < times.size(); ++i) lengths.push_back(times[i] - times[i - 2]);
  const double period = std::reduce(lengths.begin(), lengths.end()) / static_cast<double>(lengths.size());
  // Turns give a second opinion where there is only one cycle.
  lengths.push_back(turns.back().time - turns[turns.size() - 3].time);
  const auto is_regular = [&](double length) { return std::abs(length - period) <= most_irregularity * period; };
  const bool is_steady = std::ranges::all_of(lengths.begin(), lengths.end() - (lengths.size() > 2 ? 1 : 0), is_regular);
  // A turn is known only once the curve has come back from it, so the last one may be a whole period ago.
  if (!is_steady || stretch.last - turns.back().time > (1 + most_irregularity) * period) return std::nullopt;
  const auto [trough, peak] = std::ranges::minmax(turns.last(2), {}, &Point::value);
  return Cycles{period, peak.value - trough.value, peak.time};
}

/// Whether a curve of steps or straight lines reverses at many of its corners, as no smooth curve that they follow
/// would.
bool is_rough(const model::Spline& curve, Stretch stretch) {
  constexpr std::size_t arcs_per_reversal = 8;
  std::size_t arcs = 0;
  std::size_t reversals = 0;
  double latest_move = 0;
  for (std::size_t i = 1; i < curve.size(); ++i) {
    const auto [from, to, shape] = curve.arc(i);
    if (from < stretch.first || from > stretch.last) continue;
    const double bend = std::abs(shape.controls[2] - std::midpoint(shape.start(), shape.end()));
    if (bend > 1e-9 * shape.bounds().magnitude()) return false;
    const double move = shape.start() - curve.arc(i - 1).shape.start();
    ++arcs;
    if (move != 0 && move * std::exchange(latest_move, move) < 0) ++reversals;
  }
  return reversals * arcs_per_reversal > arcs;
}

double autocorrelation(const model::Spline& curve, Stretch stretch, double lag) {
  constexpr int points = 256;
  std::array<double, 2> sums{};
  std::array<double, 2> squares{};
  double products = 0;
  const double origin = curve.at(stretch.last);
  for (int k = 0; k < points; ++k) {
    const double time = std::lerp(stretch.first + lag, stretch.last, (k + 0.5) / points);
    const std::array values{curve.at(time) - origin, curve.at(time - lag) - origin};
    for (std::size_t i = 0; i < values.size(); ++i) {
      sums[i] += values[i];
      squares[i] += values[i] * values[i];
    }
    products += values[0] * values[1];
  }
  const auto variation = [&](std::size_t i) { return squares[i] - sums[i] * sums[i] / points; };
  return (products - sums[0] * sums[1] / points) / std::sqrt(variation(0) * variation(1));
}

/// Whether many swings go on to the end of a stretch, without having died down.
bool is_unabated(std::span<const Point> turns, Stretch stretch) {
  if (turns.size() <= most_swings) return false;
  const double lately = turns.back().time - turns[turns.size() - most_swings].time;
  return stretch.last - turns.back().time < lately / 3;
}

}  // namespace

std::vector<Point> find_turns(const model::Spline& curve, Stretch stretch, double prominence) {
  TurnFinder finder({stretch.first, curve.at(stretch.first)}, prominence);
  const auto see = [&](Point point) {
    if (stretch.first <= point.time && point.time <= stretch.last) finder.see(point);
  };
  curve.search(
      stretch.first, stretch.last, [&](double, double, model::Bounds bounds) { return finder.heeds(bounds); },
      [&](const model::Arc& arc) {
        see({arc.from, arc.shape.start()});
        see({std::max(arc.from, model::previous_instant(arc.to)), arc.shape.end()});
      });
  see({stretch.last, curve.at(stretch.last)});
  return std::move(finder.turns);
}

std::optional<Cycles> last_cycles(const model::Spline& curve, Stretch stretch) {
  const bool is_noisy = is_rough(curve, stretch);
  double largest = 0;
  for (int cuts = 0; cuts <= most_cuts; ++cuts) {
    const auto [lowest, highest, has_nan] = curve.extremes(stretch.first, stretch.last);
    const double size = std::max(highest.value, -lowest.value);
    const double range = highest.value - lowest.value;
    largest = std::max(largest, size);
    if (!(range > std::max(noise_of_present * size, noise_of_largest * largest))) break;
    for (const double share : least_swing) {
      const std::vector<Point> turns = find_turns(curve, stretch, share * range);
      const auto found = cycles_of(curve, turns, stretch, is_noisy ? least_noisy_swings : least_swings);
      if (found && (!is_noisy || autocorrelation(curve, stretch, found->period) >= least_correlation)) return found;
      // These swings have been found irregular, and a shorter run of them that looks regular would be chance.
      if (share == usual_swing && is_unabated(turns, stretch)) return std::nullopt;
      if (share == usual_swing && is_noisy) break;
    }
    stretch.first = std::lerp(stretch.last, stretch.first, kept_share);
  }
  return std::nullopt;
}

}  // namespace propsynth::logic
