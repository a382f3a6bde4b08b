#include "explain.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "propsynth/logic/measurer.hpp"
#include "propsynth/logic/print.hpp"
#include "propsynth/model/digits.hpp"
#include "propsynth/model/time_unit.hpp"

namespace propsynth::analysis {
namespace {

using logic::Band;
using logic::Formula;
using logic::Stretch;
using logic::Window;
using model::to_digits;
using Kind = Formula::Kind;

/// With as few digits as show that it is outside the band.
double telling_digits(double value, int digits, const Band& band) {
  const auto inside = [&](double x) { return band.low <= x && x <= band.high; };
  while (digits < 17 && !inside(value) && inside(to_digits(value, digits))) ++digits;
  return to_digits(value, digits);
}

std::string figure(double value, const Band& band = {}) { return fmt::to_string(telling_digits(value, 3, band)); }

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

  /// Of a formula that fails at a time.
  [[nodiscard]] std::string why(const Formula& formula, double now) const {
    const std::optional<Stretch> window = signal_.clock.within(formula.window, now);
    if (!window) return "no observation falls in the window of " + print(formula);
    switch (formula.kind) {
      case Kind::comparison: return comparison(formula, now);
      case Kind::negation: return negation(formula.operands[0], now);
      case Kind::conjunction:
        if (std::optional<std::string> text = extremes(formula, now)) return std::move(*text);
        return why(pick(formula.operands, now, std::less()), now);
      case Kind::disjunction: return why(pick(formula.operands, now, std::greater()), now);
      case Kind::implication: return why(formula.operands[1], now);
      case Kind::always: return why(formula.operands[0], weakest(formula.operands[0], signal_, *window));
      case Kind::eventually:
      case Kind::until: return missed(formula, *window, now);
      default: return "the formula is false";
    }
  }

  [[nodiscard]] double moment() const { return moment_; }

 private:
  [[nodiscard]] std::string span(double time) const { return model::duration(to_digits(time, 4), time_unit_); }
  [[nodiscard]] std::string at(double time) const { return time == 0 ? "at the start" : "at " + span(time); }

  template <typename Order>
  [[nodiscard]] const Formula& pick(const std::vector<Formula>& operands, double now, Order order) const {
    std::vector<double> strengths;
    for (const Formula& operand : operands) strengths.push_back(robustness(operand, signal_, now));
    return operands[std::ranges::min_element(strengths, order) - strengths.begin()];
  }

  /// The last time at which the curves are long enough for a formula to be read.
  [[nodiscard]] double last_time(const Formula& formula, double now) const {
    double end = HUGE_VAL;
    for (const std::string& column : columns(formula)) end = std::min(end, signal_.curve(column).end());
    return std::isinf(end) ? now : std::max(now, end - reach(formula));
  }

  /// The first time from `now` at which the verdict is as wanted, as far as the signal can tell.
  [[nodiscard]] std::optional<double> first(const Formula& formula, double now, bool wanted) const {
    return timeline(formula, signal_, {now, last_time(formula, now)}).first(wanted);
  }

  /// A stay is best judged from the last time at which it could begin.
  [[nodiscard]] double last_arrival(const Formula& event, Stretch window) const {
    const logic::Timeline arrived = timeline(event, signal_, window);
    const auto changes = arrived.changes();
    return changes.back().truth != 0 || changes.size() == 1 ? window.last : changes[changes.size() - 2].time;
  }

  /// Of the innermost measurement that does not exist, if there is one.
  [[nodiscard]] std::optional<std::string> missing(const Formula& formula) const {
    std::optional<std::string> text;
    for_each_term(formula, [&](const logic::Term& term) {
      if (term.kind != logic::Term::Kind::measurement) return true;
      if (!std::isnan(value(term, signal_))) return false;
      const logic::Term& argument = term.operands[0];
      const bool has_values =
          term.is_elsewhere() || !std::isnan(value(measurement(logic::Measure::max, argument, term.window), signal_));
      const std::string cause = !signal_.clock.within(term.window, 0) && term.measure != logic::Measure::at
                                    ? "is not observed"
                                    : std::string(why_missing(has_values ? term.measure : logic::Measure::max));
      text = fmt::format("{} does not exist: from {:.4g} to {}, {} {}", print(term), term.window.from,
                         span(term.window.to), print(argument), cause);
      return !term.is_elsewhere();
    });
    return text;
  }

  /// Of a comparison of measurements and numbers.
  [[nodiscard]] std::string measured(const Formula& formula) const {
    const auto is_measured = [](const logic::Term& term) { return term.kind != logic::Term::Kind::number; };
    if (std::ranges::count_if(formula.terms, is_measured) == 1) {
      Formula plain = formula;
      const logic::Term subject = std::exchange(*std::ranges::find_if(plain.terms, is_measured), logic::quantity("x"));
      if (const std::optional<Band> band = as_band(plain)) {
        const bool is_between = band->strict && std::isfinite(band->high - band->low);
        const double number = telling_digits(value(subject, signal_), 4, *band);
        const bool is_time =
            subject.kind == logic::Term::Kind::measurement && logic::is_time(subject.measure) && !time_unit_.empty();
        return fmt::format("{} is {}, expected {}", print(subject),
                           is_time ? model::duration(number, time_unit_) : fmt::to_string(number),
                           is_between ? fmt::format("over {} and under {}", band->low, band->high) : words(*band));
      }
    }
    std::vector<std::string> facts;
    for (const logic::Term& term : measurements(formula))
      facts.push_back(fmt::format("{} is {}", print(term), to_digits(value(term, signal_), 4)));
    return fmt::format("{}, expected {}", fmt::join(facts, " and "), print(formula));
  }

  [[nodiscard]] std::string comparison(const Formula& formula, double now) const {
    moment_ = now;
    if (const std::optional<Band> band = as_band(formula))
      return fmt::format("{} is {} {}, expected {}", band->column, figure(signal_.curve(band->column).at(now), *band),
                         at(now), words(*band));
    if (std::optional<std::string> text = missing(formula)) return std::move(*text);
    if (std::ranges::all_of(formula.terms, logic::is_constant) && extent(formula) > 0) return measured(formula);
    std::vector<std::string> facts;
    for (const logic::Term& term : formula.terms) {
      if (term.kind != logic::Term::Kind::number)
        facts.push_back(fmt::format("{} is {}", print(term), to_digits(value(term, signal_, now), 4)));
    }
    return fmt::format("{} {}, expected {}", fmt::join(facts, " and "), at(now), print(formula));
  }

  [[nodiscard]] std::string negation(const Formula& operand, double now) const {
    if (operand.kind == Kind::eventually)
      return why(logic::always(operand.window, logic::negation(operand.operands[0])), now);
    if (!holds(operand, signal_, now)) return "no observation falls in a window of " + print(operand);
    moment_ = now;
    const std::optional<Band> band = as_band(operand);
    if (!band) return fmt::format("{} holds {}, and should not", print(operand), at(now));
    return fmt::format("{} is {} {}, expected {}", band->column, figure(signal_.curve(band->column).at(now)), at(now),
                       words_outside(*band));
  }

  /// `G band & F (x >= a) & F (x <= b)` bounds the highest and the lowest value from both sides.
  [[nodiscard]] std::optional<std::string> extremes(const Formula& formula, double now) const {
    const Formula& whole = formula.operands[0];
    const std::optional<Band> limits = whole.kind == Kind::always ? as_band(whole.operands[0]) : std::nullopt;
    const std::optional<Stretch> stretch = signal_.clock.within(whole.window, now);
    if (!limits || !stretch) return std::nullopt;
    const model::Extremes found = signal_.curve(limits->column).extremes(stretch->first, stretch->last);
    if (found.has_nan) return std::nullopt;
    std::optional<std::string> worst;
    double worst_miss = 0;
    for (const Formula& part : formula.operands) {
      std::optional<Band> band =
          part.kind == Kind::eventually && part.window == whole.window ? as_band(part.operands[0]) : std::nullopt;
      if (!band || band->column != limits->column || std::isinf(band->low) == std::isinf(band->high)) continue;
      const bool is_peak = std::isinf(band->high);
      (is_peak ? band->high : band->low) = is_peak ? limits->high : limits->low;
      const double value = is_peak ? found.highest.value : found.lowest.value;
      const double miss = std::max(band->low - value, value - band->high);
      if (!(miss > worst_miss)) continue;
      worst_miss = miss;
      moment_ = is_peak ? found.highest.time : found.lowest.time;
      worst = fmt::format("{}'s {}{} is {}, expected {}", band->column, is_peak ? "peak" : "lowest value",
                          stretch->first == 0 ? "" : " from " + span(stretch->first) + " on", figure(value, *band),
                          words(*band));
    }
    return worst;
  }

  /// An `F` or `U` whose goal comes too early, too late or never, or is begun in time and not carried through.
  [[nodiscard]] std::string missed(const Formula& formula, Stretch window, double now) const {
    const Formula& goal = formula.operands.back();
    const Formula event = opening(goal);
    const std::optional<double> begun = first(event, window.first, true);
    const bool is_begun_in_time = begun && *begun <= window.last;
    if (formula.kind == Kind::until) {
      const std::optional<double> lapse = first(formula.operands[0], now, false);
      if (lapse && *lapse <= window.last && *lapse < begun.value_or(HUGE_VAL))
        return holds(event, signal_, *lapse) ? mistimed(event, formula.window, now, *lapse)
                                             : why(formula.operands[0], *lapse);
      if (is_begun_in_time && !holds(goal, signal_, *begun)) return why(goal, *begun);
    } else if (is_begun_in_time) {
      return why(goal, goal.kind == Kind::always ? last_arrival(event, window) : strongest(goal, signal_, window));
    } else if (window.first == window.last) {
      return why(goal, window.first);
    }
    // A cycle that has just come round is not the one that is waited for.
    const double since = as_rise(event) ? first(event, now, false).value_or(now) : now;
    const std::optional<double> early = first(event, std::min(since, window.first), true);
    if (const std::optional<Band> band = as_band(event); band && early && !begun && formula.kind == Kind::eventually) {
      const logic::Timeline before = timeline(event, signal_, {now, window.first});
      moment_ = before.changes().back().time;
      return fmt::format("{} is {} only until {}, expected until {:.12g} or later", band->column, words(*band),
                         span(moment_), window.first);
    }
    if (const std::optional<double> when = early ? early : begun) return mistimed(event, formula.window, now, *when);
    return never(event, now);
  }

  [[nodiscard]] static std::string happening(const Formula& event) {
    if (const std::optional<Band> band = as_band(event))
      return fmt::format("{} reaches {}", band->column, words(*band));
    if (const std::optional<Band> band = as_rise(event))
      return fmt::format("{} rises through {}", band->column, band->low);
    return print(event) + " holds";
  }

  [[nodiscard]] std::string mistimed(const Formula& event, Window window, double now, double when) const {
    const Band allowed{.low = window.from, .high = window.to};
    return fmt::format("{}it takes {} until {}, expected {}", now == 0 ? "" : fmt::format("from {} on, ", span(now)),
                       model::duration(telling_digits(when - now, 4, allowed), time_unit_), happening(event),
                       window.from == 0 ? fmt::format("{:.12g} or less", window.to)
                                        : fmt::format("{:.12g} to {:.12g}", window.from, window.to));
  }

  [[nodiscard]] std::string never(const Formula& event, double now) const {
    const double end = last_time(event, now);
    const std::string since = now == 0 ? " within " + span(end) : fmt::format(" from {:.4g} to {}", now, span(end));
    if (const std::optional<Band> rise = as_rise(event))
      return fmt::format("{} does not rise through {}{}", rise->column, rise->low, since);
    const std::optional<Band> band = as_band(event);
    if (!band) return fmt::format("{} does not hold at any time{}", print(event), since);
    const auto [lowest, highest, has_nan] = signal_.curve(band->column).extremes(now, end);
    if (lowest.value > highest.value) return fmt::format("{} has no value{}", band->column, since);
    const bool is_below = highest.value <= band->low;
    if (!is_below && lowest.value < band->high) {
      return fmt::format("{} {} {}{}", band->column,
                         signal_.clock.is_continuous() ? "jumps over" : "is observed only on either side of",
                         words(*band), since);
    }
    return fmt::format("{} gets no {} than {}{}, expected {}", band->column, is_below ? "higher" : "lower",
                       figure(is_below ? highest.value : lowest.value, *band), since, words(*band));
  }

  const logic::Signal& signal_;
  std::string_view time_unit_;
  mutable double moment_ = 0;
};

}  // namespace

Explanation explain(const Formula& formula, const logic::Signal& signal, std::string_view time_unit) {
  const Explainer explainer(signal, time_unit);
  std::string text = explainer.why(formula, 0);
  return {std::move(text), explainer.moment()};
}

}  // namespace propsynth::analysis
