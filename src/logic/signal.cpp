#include "propsynth/logic/signal.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "inequalities.hpp"

namespace propsynth::logic {
namespace {

using Kind = Formula::Kind;

constexpr double infinity = std::numeric_limits<double>::infinity();
/// Robustness is found to this relative precision.
constexpr double usual_precision = 1e-3;
/// The time of a smooth peak is known only to the square root of this.
constexpr double timing_precision = 1e-10;

/// Robustness is the most room that every comparison can be asked to leave, which bisection finds from verdicts alone.
class RobustnessSearch {
 public:
  explicit RobustnessSearch(const Signal& signal) : signal_(signal), inequalities_(signal) {}

  /// When a formula holds with room to spare, or if it `is_negated`, when its negation does.
  Timeline with_room(const Formula& formula, Stretch stretch, double room, bool is_negated) {
    const auto comparisons = [&](const Formula& comparison, Stretch part, bool is_under_negation) {
      return inequalities_.with_room(comparison, part, is_under_negation ? -room : room);
    };
    Timeline result = evaluate(formula, stretch, signal_.clock, std::cref(comparisons), is_negated);
    if (is_negated) result.negate();
    return result;
  }

  /// The greatest robustness in a stretch, and when it is first reached.
  model::Extremes::Point best(const Formula& formula, Stretch stretch, bool is_negated, double precision) {
    // The bracket starts at a few times the formula's scale, kept clear of underflow and overflow. It ends where
    // rounding takes over, and is first cut at `usual_share`.
    constexpr double scale_factor = 4;
    constexpr double least_bracket = 1e-200;
    constexpr double largest_bracket = 1e300;
    constexpr double rounding = 1e-13;
    constexpr double usual_share = 1e-4;
    const std::optional<double> met = with_room(formula, stretch, 0, is_negated).first(true);
    const double sign = met ? 1 : -1;
    double time = met.value_or(stretch.first);
    const auto keeps_verdict = [&](double size) {
      const std::optional<double> found = with_room(formula, stretch, sign * size, is_negated).first(true);
      time = found.value_or(time);
      return found.has_value() == met.has_value();
    };
    double beyond = std::clamp(scale_factor * scale(formula), least_bracket, largest_bracket);
    double within = rounding * beyond;
    if (const double usual = usual_share * beyond; keeps_verdict(usual)) {
      if (keeps_verdict(beyond)) return {time, sign * infinity};
      within = usual;
    } else {
      if (!keeps_verdict(within)) return {time, sign * std::numeric_limits<double>::min()};
      beyond = usual;
    }
    while (beyond > within * (1 + precision)) {
      const double middle = std::sqrt(within) * std::sqrt(beyond);
      (keeps_verdict(middle) ? within : beyond) = middle;
    }
    return {time, sign * (within + beyond) / 2};
  }

  /// Connectives and plain windows are quicker and more exact without bisection.
  double robustness(const Formula& formula, double time, bool is_negated) {
    const std::vector<Formula>& operands = formula.operands;
    if (formula.kind == Kind::negation) return robustness(operands[0], time, !is_negated);
    if (formula.kind == Kind::conjunction || formula.kind == Kind::disjunction) {
      const double sign = (formula.kind == Kind::conjunction) == is_negated ? -1 : 1;
      double least = infinity;
      for (const Formula& operand : operands) least = std::min(least, sign * robustness(operand, time, is_negated));
      return sign * least;
    }
    if (const std::optional<double> quick = from_extremes(formula, time)) return is_negated ? -*quick : *quick;
    return best(formula, {time, time}, is_negated, usual_precision).value;
  }

 private:
  /// The largest level or value that a formula compares. No room beyond a few times this changes any comparison.
  double scale(const Formula& formula) {
    double largest = 0;
    for (std::size_t i = 0; i < formula.relations.size(); ++i) {
      const Inequality link = inequalities_.link(formula, i);
      largest =
          std::max({largest, std::isfinite(link.level) ? std::abs(link.level) : 0, link.curve.bounds().magnitude()});
    }
    for (const Formula& operand : formula.operands) largest = std::max(largest, scale(operand));
    return largest;
  }

  /// The robustness of a comparison, of `G` of one, or of `F` of one with a single link.
  std::optional<double> from_extremes(const Formula& formula, double time) {
    const bool is_eventually = formula.kind == Kind::eventually;
    const Formula& comparison = is_eventually || formula.kind == Kind::always ? formula.operands[0] : formula;
    if (comparison.kind != Kind::comparison || (is_eventually && comparison.relations.size() > 1)) return std::nullopt;
    const std::optional<Stretch> window =
        &comparison == &formula ? Stretch{time, time} : signal_.clock.within(formula.window, time);
    if (!window) return std::nullopt;
    double least = infinity;
    const model::Spline* searched = nullptr;
    model::Extremes found;
    for (std::size_t i = 0; i < comparison.relations.size(); ++i) {
      const Inequality link = inequalities_.link(comparison, i);
      if (std::exchange(searched, &link.curve) != &link.curve) found = link.curve.extremes(window->first, window->last);
      if (found.has_nan) return std::nullopt;
      const bool lowest_decides = is_ascending(link.relation) == is_eventually;
      least = std::min(least, link.clearance(lowest_decides ? found.lowest.value : found.highest.value));
    }
    return least > 0 && is_exact(comparison) ? infinity : least;
  }

  const Signal& signal_;
  Inequalities inequalities_;
};

}  // namespace

double value(const Term& term, const Signal& signal, double time) { return Terms(signal).value(term, time); }

std::vector<double> values(const Term& term, const Signal& signal, std::span<const double> times) {
  Terms terms(signal);
  std::vector<double> result;
  for (const double time : times) result.push_back(terms.value(term, time));
  return result;
}

Timeline timeline(const Formula& formula, const Signal& signal, Stretch stretch) {
  return RobustnessSearch(signal).with_room(formula, stretch, 0, false);
}

double robustness(const Formula& formula, const Signal& signal, double time) {
  return RobustnessSearch(signal).robustness(formula, time, false);
}

double strongest(const Formula& formula, const Signal& signal, Stretch stretch) {
  return RobustnessSearch(signal).best(formula, stretch, false, timing_precision).time;
}

double weakest(const Formula& formula, const Signal& signal, Stretch stretch) {
  return RobustnessSearch(signal).best(formula, stretch, true, timing_precision).time;
}

double margin(const Formula& formula, const Signal& signal) {
  if (formula.kind != Kind::conjunction) return robustness(formula, signal);
  double initial = infinity;
  double later = infinity;
  for (const Formula& operand : formula.operands) {
    double& least = extent(operand) == 0 ? initial : later;
    least = std::min(least, robustness(operand, signal));
  }
  return initial > 0 && later < infinity ? later : std::min(initial, later);
}

}  // namespace propsynth::logic
