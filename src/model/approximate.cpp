#include "propsynth/model/approximate.hpp"

#include <fmt/format.h>

#include <boost/container/small_vector.hpp>

#include <optional>

#include "propsynth/error.hpp"

namespace propsynth::model {
namespace {

/// A curve may have this many arcs, which bounds its memory.
constexpr std::size_t most_arcs = 4'000'000;
/// Times that are this many instants apart are too close to be evenly spaced.
constexpr double few_instants = 4096;

/// A bracket around a known edge is as narrow as this many halvings would make it.
constexpr int bracket_halvings = 20;
/// The bracket also reaches at least this many instants to each side of the edge.
constexpr double least_bracket_instants = 4;
/// A quartic is fitted through this many nodes, and one more tests it.
constexpr std::size_t fitted_nodes = 5;
/// A larger value counts as infinite, since sums of such values could overflow.
constexpr double largest_finite = 1e300;
/// An argument is smooth on an arc if its quartic errs by no more than this share of its range.
constexpr double smooth_error = 0.01;

/// How much further an arc may be split, for each of the reasons.
struct Allowance {
  int for_arguments = 110;  ///< Enough to get from any step to adjacent instants.
  int for_error = 5;        ///< Each divides a smooth curve's error by 32, and does nothing for rounding noise.
  int for_turns = 2;
};

/// One of the sampled expressions over an arc.
struct Fit {
  Quartic shape;
  Bounds nodes;
  double error = 0;
  bool is_constant = true;
  bool is_finite = true;
};

/// As for the states, the error may be a share of the present size, kept between two shares of the largest size so far.
double allowed_error(const Spline& spline, double size) {
  constexpr double share_of_size = 3e-4;
  constexpr double least_share_of_largest = 1e-11;
  constexpr double most_share_of_largest = 1e-5;
  const double largest = std::max(spline.bounds().magnitude(), size);
  return std::clamp(share_of_size * size, least_share_of_largest * largest, most_share_of_largest * largest);
}

/// Where an argument jumps or kinks, if its arc is exact enough to bracket that at once.
std::optional<double> edge_of(Argument argument, const Fit& part) {
  const auto [low, high] = part.nodes;
  if (argument > Argument::rounded || !part.shape.is_monotone() ||
      part.error > std::ldexp(high - low, -bracket_halvings - 2))
    return std::nullopt;
  const double level = argument == Argument::rounded ? std::floor(high) : 0;
  if (argument == Argument::rounded && level - std::floor(low) > 1) return std::nullopt;
  if (low < level && level < high) return part.shape.crossing(level);
  return std::abs(part.shape.start() - level) < std::abs(part.shape.end() - level) ? 0 : 1;
}

/// A quartic's value at the sixth node. This is in the innermost loop, so the weights are worked out beforehand.
double at_test_node(const Quartic& shape) {
  constexpr double x = node_fractions.back();
  constexpr double y = 1 - x;
  const auto [a, b, c, d, e] = shape.controls;
  return a + (4 * x * y * y * y) * (b - a) + (6 * x * x * y * y) * (c - a) + (4 * x * x * x * y) * (d - a) +
         (x * x * x * x) * (e - a);
}

class Approximation {
 public:
  Approximation(Spline& spline, std::span<const Argument> arguments, const Sampler& sample)
      : spline_(spline),
        arguments_(arguments),
        sample_(sample),
        values_(node_fractions.size() * (arguments.size() + 1)) {}

  void add(double from, double to, Allowance left) {
    if (spline_.size() > most_arcs) {
      throw AnalysisError(fmt::format(
          "by time {:.3g}, a quantity has turned or jumped too often for its whole curve to be kept; look at a shorter "
          "time, or at evenly spaced points",
          from));
    }
    const double last = std::max(from, previous_instant(to));
    for (std::size_t node = 0; node < node_fractions.size(); ++node)
      sample_(std::lerp(from, last, node_fractions[node]), {&values_[node * width()], width()});
    const double middle = from + (to - from) / 2;
    const bool is_brief = to - from <= few_instants * (next_instant(to) - to);
    const auto split = [&](double time, int& allowed) {
      if (allowed == 0 || time <= from || time >= to) return false;
      --allowed;
      add(from, time, left);
      add(time, to, left);
      return true;
    };

    const Fit value = fit(0);
    const auto [trouble, edge] = find_trouble(value, is_brief);
    if (edge && !is_brief && left.for_arguments >= bracket_halvings) {
      const double time = std::lerp(from, last, *edge);
      const double room =
          std::max(std::ldexp(to - from, -bracket_halvings), least_bracket_instants * (next_instant(time) - time));
      left.for_arguments -= bracket_halvings;
      const std::array ends{from, std::max(from, time - room), std::min(to, time + room), to};
      for (std::size_t i = 0; i + 1 < ends.size(); ++i) {
        if (ends[i] < ends[i + 1]) add(ends[i], ends[i + 1], left);
      }
      return;
    }
    if (trouble != Trouble::none) {
      if (!split(middle, trouble == Trouble::sharp ? left.for_arguments : irregular_splits_)) add_steps(from, to, last);
      return;
    }
    if (value.is_constant) return spline_.hold(from, to, values_[0]);
    if (add_if_plain(spline_, {from, to, value.shape}, values_[(node_fractions.size() - 1) * width()])) return;
    if (value.error > allowed_error(spline_, value.nodes.magnitude()) && split(middle, left.for_error)) return;

    // A peak is a value that the expression really takes, so that a sine never exceeds 1.
    Arc arc{from, to, value.shape};
    const Extremes turns = extremes(arc);
    const bool overshoots = turns.highest.value > value.nodes.high;
    if (overshoots || turns.lowest.value < value.nodes.low) {
      if (split(overshoots ? turns.highest.time : turns.lowest.time, left.for_turns)) return;
      for (double& control : arc.shape.controls) control = std::clamp(control, value.nodes.low, value.nodes.high);
    }
    spline_.add(arc);
  }

 private:
  enum class Trouble : std::uint8_t { none, sharp, irregular };

  [[nodiscard]] std::size_t width() const { return arguments_.size() + 1; }

  [[nodiscard]] Fit fit(std::size_t which) const {
    std::array<double, fitted_nodes> nodes{};
    Fit result;
    for (std::size_t node = 0; node < node_fractions.size(); ++node) {
      const double value = values_[node * width() + which];
      if (node < nodes.size()) nodes[node] = value;
      result.nodes.add({value, value});
      result.is_constant &= value == nodes[0] || (std::isnan(value) && std::isnan(nodes[0]));
      result.is_finite &= std::abs(value) < largest_finite;
    }
    result.shape = {controls_through(nodes)};
    result.error = std::abs(at_test_node(result.shape) - values_[(node_fractions.size() - 1) * width() + which]);
    return result;
  }

  /// Whether an argument keeps to a range in which no pulse can hide, as most do. This needs no fit, since a quartic
  /// strays from its nodes by less than their range.
  [[nodiscard]] bool is_clearly_safe(std::size_t argument) const {
    Bounds nodes;
    double sum = 0;
    for (std::size_t at = argument + 1; at < values_.size(); at += width()) {
      nodes.add({values_[at], values_[at]});
      sum += values_[at];
    }
    const double range = nodes.high - nodes.low;
    return std::isfinite(sum) && room_of(arguments_[argument], nodes.low - range, nodes.high + range) >= 0;
  }

  /// An argument whose own arguments are safe is smooth, so its arc fits unless it is singular or rounding noise.
  /// Returns the kind of trouble and, if it is known, the fraction of the arc at which it lies.
  [[nodiscard]] std::pair<Trouble, std::optional<double>> find_trouble(const Fit& value, bool is_brief) const {
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      if (is_clearly_safe(i)) continue;
      const Fit part = fit(i + 1);
      if (part.is_constant) continue;
      if (!part.is_finite) return {Trouble::irregular, {}};
      if (const auto [low, high] = is_brief ? part.nodes : part.shape.bounds(); room_of(arguments_[i], low, high) >= 0)
        continue;
      const bool fits = is_brief || part.error <= smooth_error * (part.nodes.high - part.nodes.low);
      return {fits ? Trouble::sharp : Trouble::irregular, edge_of(arguments_[i], part)};
    }
    return {value.is_finite || value.is_constant ? Trouble::none : Trouble::irregular, {}};
  }

  /// Where no arc can be trusted, only values that were really seen are kept.
  void add_steps(double from, double to, double last) {
    for (std::size_t node = 0; node < fitted_nodes; ++node)
      spline_.hold(std::lerp(from, last, node_fractions[node]), to, values_[node * width()]);
  }

  Spline& spline_;
  std::span<const Argument> arguments_;
  const Sampler& sample_;
  /// All parts of the step share these splits. A singular point takes one or two for each halving, but noise would
  /// take them without end.
  int irregular_splits_ = 128;
  boost::container::small_vector<double, 48> values_;
};

}  // namespace

bool add_if_plain(Spline& spline, Arc arc, double tested_value) {
  const double low = std::min(arc.shape.start(), arc.shape.end());
  const double high = std::max(arc.shape.start(), arc.shape.end());
  const double allowed = allowed_error(spline, std::max(-low, high));
  const Bounds bounds = arc.shape.bounds();
  const double error = std::abs(at_test_node(arc.shape) - tested_value);
  if (!(error <= allowed && low - bounds.low <= allowed && bounds.high - high <= allowed)) return false;
  for (double& control : arc.shape.controls) control = std::clamp(control, low, high);
  spline.add(arc);
  return true;
}

void approximate(Spline& spline, double from, double to, std::span<const Argument> arguments, const Sampler& sample) {
  Approximation(spline, arguments, sample).add(from, to, {});
}

}  // namespace propsynth::model
