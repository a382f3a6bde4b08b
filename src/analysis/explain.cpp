#include "explain.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "propsynth/logic/print.hpp"
#include "propsynth/model/digits.hpp"
#include "propsynth/synth/duration.hpp"

namespace propsynth::analysis {
namespace {

using logic::Band;
using logic::Formula;
using logic::Stretch;
using logic::Window;
using model::to_digits;
using Kind = Formula::Kind;

/// With as few digits as show that it is outside the band.
std::string figure(double value, const Band& band = {}) {
  int digits = 3;
  const auto inside = [&](double x) { return band.low <= x && x <= band.high; };
  while (digits < 17 && !inside(value) && inside(to_digits(value, digits))) ++digits;
  return fmt::to_string(to_digits(value, digits));
}

std::string words(const Band& band) {
  if (std::isinf(band.high))
    return band.strict ? fmt::format("over {}", band.low) : fmt::format("{} or more", band.low);
  if (std::isinf(band.low))
    return band.strict ? fmt::format("under {}", band.high) : fmt::format("{} or less", band.high);
  return band.low == band.high ? fmt::to_string(band.low) : fmt::format("{} to {}", band.low, band.high);
}

std::string words_outside(const Band& band) {
  if (std::isinf(band.high)) return words({.high = band.low, .strict = !band.strict});
  if (std::isinf(band.low)) return words({.low = band.high, .strict = !band.strict});
  return "anything but " + words(band);
}

/// The band that `(x < a) & F<=t (x >= a)` rises into.
std::optional<Band> as_rise(const Formula& formula) {
  if (formula.kind != Kind::conjunction || formula.operands.size() != 2 || formula.operands[1].kind != Kind::eventually)
    return std::nullopt;
  const std::optional<Band> before = as_band(formula.operands[0]);
  const std::optional<Band> after = as_band(formula.operands[1].operands[0]);
  return before && after && before->column == after->column && before->high == after->low ? after : std::nullopt;
}

/// The first thing that has to happen for a formula to hold.
Formula opening(const Formula& formula) {
  const bool leads = (formula.kind == Kind::conjunction && !as_rise(formula)) ||
                     (formula.kind == Kind::always && formula.window.from == 0);
  return leads ? opening(formula.operands[0]) : formula;
}

class Explainer {
 public:
  Explainer(const logic::Signal& signal, std::string_view time_unit) : signal_(signal), time_unit_(time_unit) {}

  /// Of a formula that fails at observation `k`.
  [[nodiscard]] std::string why(const Formula& formula, std::size_t k) const {
    switch (formula.kind) {
      case Kind::comparison: return comparison(formula, k);
      case Kind::negation: return negation(formula.operands[0], k);
      case Kind::conjunction:
        if (std::optional<std::string> text = extremes(formula, k)) return std::move(*text);
        return why(pick(formula.operands, k, std::less()), k);
      case Kind::disjunction: return why(pick(formula.operands, k, std::greater()), k);
      case Kind::implication: return why(formula.operands[1], k);
      case Kind::always:
        return why(formula.operands[0], pick(formula.operands[0], signal_.within(formula.window, k), std::less()));
      case Kind::eventually:
      case Kind::until: return missed(formula, k);
      default: return "the formula is false";
    }
  }

 private:
  [[nodiscard]] double strength(const Formula& formula, std::size_t k) const {
    return robustness(formula, signal_, {k, k + 1})[0];
  }
  [[nodiscard]] std::string span(double time) const { return synth::duration(to_digits(time, 4), time_unit_); }
  [[nodiscard]] std::string at(std::size_t k) const { return k == 0 ? "at the start" : "at " + span(signal_.times[k]); }

  template <typename Order>
  [[nodiscard]] const Formula& pick(const std::vector<Formula>& operands, std::size_t k, Order order) const {
    std::vector<double> strengths;
    for (const Formula& operand : operands) strengths.push_back(strength(operand, k));
    return operands[std::ranges::min_element(strengths, order) - strengths.begin()];
  }

  template <typename Order>
  [[nodiscard]] std::size_t pick(const Formula& formula, Stretch stretch, Order order) const {
    const std::vector<double> strengths = robustness(formula, signal_, stretch);
    return stretch.begin + (std::ranges::min_element(strengths, order) - strengths.begin());
  }

  /// The first observation from `k` at which the verdict is as wanted, as far as the signal can tell.
  [[nodiscard]] std::optional<std::size_t> first(const Formula& formula, std::size_t k, bool wanted) const {
    const Stretch rest = signal_.within({0, signal_.times.back() - signal_.times[k] - reach(formula)}, k);
    const std::vector<double> strengths = robustness(formula, signal_, rest);
    const auto found = std::ranges::find_if(strengths, [&](double value) { return (value > 0) == wanted; });
    return found == strengths.end() ? std::nullopt : std::optional(rest.begin + (found - strengths.begin()));
  }

  [[nodiscard]] std::string comparison(const Formula& formula, std::size_t k) const {
    if (const std::optional<Band> band = as_band(formula))
      return fmt::format("{} is {} {}, expected {}", band->column, figure(signal_.curve(band->column)[k], *band), at(k),
                         words(*band));
    std::vector<std::string> facts;
    for (const logic::Term& term : formula.terms) {
      if (term.kind != logic::Term::Kind::number)
        facts.push_back(fmt::format("{} is {}", print(term), to_digits(values(term, signal_, {k, k + 1})[0], 4)));
    }
    return fmt::format("{} {}, expected {}", fmt::join(facts, " and "), at(k), print(formula));
  }

  [[nodiscard]] std::string negation(const Formula& operand, std::size_t k) const {
    if (operand.kind == Kind::eventually)
      return why(logic::always(operand.window, logic::negation(operand.operands[0])), k);
    const std::optional<Band> band = as_band(operand);
    if (!band) return fmt::format("{} holds {}, and should not", print(operand), at(k));
    return fmt::format("{} is {} {}, expected {}", band->column, figure(signal_.curve(band->column)[k]), at(k),
                       words_outside(*band));
  }

  /// `G band & F (x >= a) & F (x <= b)` bounds the highest and the lowest value from both sides.
  [[nodiscard]] std::optional<std::string> extremes(const Formula& formula, std::size_t k) const {
    const Formula& whole = formula.operands[0];
    const std::optional<Band> limits = whole.kind == Kind::always ? as_band(whole.operands[0]) : std::nullopt;
    const Stretch stretch = signal_.within(whole.window, k);
    if (!limits || stretch.size() == 0) return std::nullopt;
    const auto [lowest, highest] =
        std::ranges::minmax(signal_.curve(limits->column).subspan(stretch.begin, stretch.size()));
    std::optional<std::string> worst;
    double worst_miss = 0;
    for (const Formula& part : formula.operands) {
      std::optional<Band> band =
          part.kind == Kind::eventually && part.window == whole.window ? as_band(part.operands[0]) : std::nullopt;
      if (!band || band->column != limits->column || std::isinf(band->low) == std::isinf(band->high)) continue;
      const bool is_peak = std::isinf(band->high);
      (is_peak ? band->high : band->low) = is_peak ? limits->high : limits->low;
      const double value = is_peak ? highest : lowest;
      const double miss = std::max(band->low - value, value - band->high);
      if (!(miss > worst_miss)) continue;
      worst_miss = miss;
      worst = fmt::format("{}'s {}{} is {}, expected {}", band->column, is_peak ? "peak" : "lowest value",
                          stretch.begin == 0 ? "" : " from " + span(signal_.times[stretch.begin]) + " on",
                          figure(value, *band), words(*band));
    }
    return worst;
  }

  /// An `F` or `U` whose goal comes too early, too late or never, or is begun in time and not carried through.
  [[nodiscard]] std::string missed(const Formula& formula, std::size_t k) const {
    const Formula& goal = formula.operands.back();
    const Formula event = opening(goal);
    const Stretch window = signal_.within(formula.window, k);
    if (window.size() == 0) return "no observation falls in the window of " + print(formula);
    const std::optional<std::size_t> begun = first(event, window.begin, true);
    if (formula.kind == Kind::until) {
      const std::optional<std::size_t> lapse = first(formula.operands[0], k, false);
      if (lapse && *lapse < std::min(begun.value_or(window.end), window.end))
        return strength(event, *lapse) > 0 ? mistimed(event, formula.window, k, *lapse)
                                           : why(formula.operands[0], *lapse);
      if (begun && *begun < window.end && strength(goal, *begun) < 0) return why(goal, *begun);
    } else if (begun && *begun < window.end) {
      return why(goal, pick(goal, window, std::greater()));
    }
    // A cycle that has just come round is not the one that is waited for.
    const std::optional<std::size_t> early = first(event, std::min(k + (as_rise(event) ? 1 : 0), window.begin), true);
    if (const std::optional<std::size_t> when = early ? early : begun) return mistimed(event, formula.window, k, *when);
    return never(event, k);
  }

  [[nodiscard]] static std::string happening(const Formula& event) {
    if (const std::optional<Band> band = as_band(event))
      return fmt::format("{} reaches {}", band->column, words(*band));
    if (const std::optional<Band> band = as_rise(event))
      return fmt::format("{} rises through {}", band->column, band->low);
    return print(event) + " holds";
  }

  [[nodiscard]] std::string mistimed(const Formula& event, Window window, std::size_t k, std::size_t when) const {
    return fmt::format("{}it takes {} until {}, expected {}",
                       k == 0 ? "" : fmt::format("from {} on, ", span(signal_.times[k])),
                       span(signal_.times[when] - signal_.times[k]), happening(event),
                       window.from == 0 ? fmt::format("{:.12g} or less", window.to)
                                        : fmt::format("{:.12g} to {:.12g}", window.from, window.to));
  }

  [[nodiscard]] std::string never(const Formula& event, std::size_t k) const {
    const std::string since = k == 0 ? "" : " after " + span(signal_.times[k]);
    if (const std::optional<Band> rise = as_rise(event))
      return fmt::format("{} never rises through {}{}", rise->column, rise->low, since);
    const std::optional<Band> band = as_band(event);
    if (!band) return fmt::format("{} never holds{}", print(event), since);
    const double nearest = signal_.curve(band->column)[pick(event, {k, signal_.times.size()}, std::greater())];
    return fmt::format("{} gets no {} than {}{}, expected {}", band->column, nearest <= band->low ? "higher" : "lower",
                       figure(nearest, *band), since, words(*band));
  }

  const logic::Signal& signal_;
  std::string_view time_unit_;
};

}  // namespace

std::string explain(const Formula& formula, const logic::Signal& signal, std::string_view time_unit) {
  return Explainer(signal, time_unit).why(formula, 0);
}

}  // namespace propsynth::analysis
