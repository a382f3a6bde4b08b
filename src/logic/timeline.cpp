#include "propsynth/logic/timeline.hpp"

#include <algorithm>
#include <cmath>

namespace propsynth::logic {
namespace {

using Kind = Formula::Kind;
using Changes = std::span<const Timeline::Change>;

double time_of(Changes changes, std::size_t i) { return i < changes.size() ? changes[i].time : HUGE_VAL; }

/// Calls `visit(time, a, b)` wherever either changes.
template <class Visit>
void side_by_side(Changes a, Changes b, const Visit& visit) {
  visit(a[0].time, a[0].truth, b[0].truth);
  for (std::size_t i = 1, j = 1; i < a.size() || j < b.size();) {
    const double time = std::min(time_of(a, i), time_of(b, j));
    if (time_of(a, i) == time) ++i;
    if (time_of(b, j) == time) ++j;
    visit(time, a[i - 1].truth, b[j - 1].truth);
  }
}

Timeline negated(Timeline timeline) {
  timeline.negate();
  return timeline;
}

/// When something holds anywhere in a moving window. The window takes in what starts at a time from `enters(time)` on,
/// and is past what ends there from `leaves(time)` on. What it holds is a suffix of one run of changes, whose unions
/// are kept, and a prefix of the next, so each change costs constant time (van Herk, 1992).
template <class Enters, class Leaves>
Timeline anywhere(const Timeline& operand, Stretch stretch, const Enters& enters, const Leaves& leaves) {
  const Changes changes = operand.changes();
  Timeline result(stretch, operand.at_start());
  if (changes.size() == 1) return result;

  boost::container::small_vector<Truth, 64> suffixes(changes.size() + 1, boost::container::default_init);
  std::size_t begin = 0;
  std::size_t middle = 0;
  std::size_t end = 1;
  Truth prefix = 0;
  double entry = enters(changes[1].time);
  double exit = leaves(changes[1].time);
  double time = stretch.first;
  while (time <= stretch.last && time < HUGE_VAL) {
    while (entry <= time) {
      prefix |= changes[end].truth;
      entry = ++end < changes.size() ? enters(changes[end].time) : HUGE_VAL;
    }
    while (exit <= time) exit = ++begin + 1 < changes.size() ? leaves(changes[begin + 1].time) : HUGE_VAL;
    if (begin >= middle) {
      middle = end;
      prefix = suffixes[end] = 0;
      for (std::size_t i = end; i-- > begin;) suffixes[i] = suffixes[i + 1] | changes[i].truth;
    }
    result.set(time, begin < end ? suffixes[begin] | prefix : 0);
    time = std::min(entry, exit);
  }
  return result;
}

class Evaluator {
 public:
  Evaluator(const Clock& clock, const Comparisons& comparisons) : clock_(clock), comparisons_(comparisons) {}

  [[nodiscard]] Timeline of(const Formula& formula, Stretch stretch, bool is_negated) const {
    switch (formula.kind) {
      case Kind::truth: return Timeline(stretch, always_true);
      case Kind::falsity: return Timeline(stretch);
      case Kind::comparison: return comparisons_(formula, stretch, is_negated);
      case Kind::negation: return negated(of(formula.operands[0], stretch, !is_negated));
      case Kind::conjunction:
      case Kind::disjunction:
      case Kind::implication: return connect(formula, stretch, is_negated);
      default: return unless_unobserved(temporal(formula, stretch, is_negated), formula.window, is_negated);
    }
  }

 private:
  /// `p | q` is `!(!p & !q)`, and `p -> q` is `!(p & !q)`.
  [[nodiscard]] Timeline connect(const Formula& formula, Stretch stretch, bool is_negated) const {
    const bool is_conjunction = formula.kind == Kind::conjunction;
    const auto conjunct = [&](std::size_t i) {
      const bool is_premise = formula.kind == Kind::implication && i == 0;
      Timeline part = of(formula.operands[i], stretch, is_negated != is_premise);
      if (!is_conjunction && !is_premise) part.negate();
      return part;
    };
    Timeline result = conjunct(0);
    for (std::size_t i = 1; i < formula.operands.size() && !result.is_constantly(0); ++i)
      result = both(result, conjunct(i));
    if (!is_conjunction) result.negate();
    return result;
  }

  [[nodiscard]] Timeline temporal(const Formula& formula, Stretch stretch, bool is_negated) const {
    const Window window = formula.window;
    if (formula.kind == Kind::until) {
      const Stretch all = clock_.around({0, window.to}, stretch);
      return until(of(formula.operands[0], all, is_negated), window, of(formula.operands[1], all, is_negated), stretch);
    }
    Timeline operand = of(formula.operands[0], clock_.around(window, stretch), is_negated);
    if (formula.kind == Kind::eventually) return eventually(operand, window, stretch);
    operand.negate();
    return negated(eventually(operand, window, stretch));
  }

  [[nodiscard]] Timeline eventually(const Timeline& operand, Window window, Stretch stretch) const {
    return anywhere(
        operand, stretch, [&](double time) { return clock_.first_reaching(time, window.to); },
        [&](double time) { return clock_.first_past(time, window.from); });
  }

  /// A bounded until is the conjunction of three things: `hold` is true up to the window, `goal` is true somewhere in
  /// it, and the unbounded until is true at its start (Donzé et al., 2013).
  [[nodiscard]] Timeline until(const Timeline& hold, Window window, const Timeline& goal, Stretch stretch) const {
    struct Part {
      double time;
      Truth hold;
      Truth goal;
    };
    boost::container::small_vector<Part, 16> parts;
    side_by_side(hold.changes(), goal.changes(), [&](double time, Truth a, Truth b) { parts.push_back({time, a, b}); });
    for (std::size_t i = parts.size() - 1; i-- > 0;) parts[i].goal |= parts[i].hold & parts[i + 1].goal;
    Timeline unbounded(stretch, parts[0].goal);
    for (std::size_t i = 1; i < parts.size(); ++i)
      unbounded.set(clock_.first_past(parts[i].time, window.from), parts[i].goal);

    Timeline result = both(unbounded, eventually(goal, window, stretch));
    if (clock_.is_immediate(window.from)) return result;
    const auto comes_before_window = [&](double time) {
      return clock_.first_past(model::next_instant(time), window.from);
    };
    return both(result, negated(anywhere(negated(hold), stretch, comes_before_window, std::identity())));
  }

  [[nodiscard]] Timeline unless_unobserved(Timeline timeline, Window window, bool is_negated) const {
    if (clock_.always_fills(window)) return timeline;
    const Stretch stretch = timeline.stretch();
    const std::span<const double> times = clock_.observations();
    Timeline observed(stretch, always_true);
    for (std::size_t k = clock_.count_before(stretch.first); k < times.size() && times[k] <= stretch.last; ++k)
      observed.set(times[k], clock_.within(window, times[k]) ? always_true : 0);
    return is_negated ? negated(both(negated(std::move(timeline)), observed)) : both(timeline, observed);
  }

  const Clock& clock_;
  const Comparisons& comparisons_;
};

}  // namespace

std::optional<double> Timeline::first(bool wanted) const {
  const auto found = std::ranges::find(changes_, wanted ? always_true : 0, &Change::truth);
  return found == changes_.end() ? std::nullopt : std::optional(found->time);
}

Timeline Timeline::during(Stretch stretch) const {
  const Changes all = changes();
  const auto begin = std::ranges::upper_bound(all.subspan(1), stretch.first, {}, &Change::time);
  const auto end = std::ranges::upper_bound(begin, all.end(), stretch.last, {}, &Change::time);
  Timeline part(stretch, std::prev(begin)->truth);
  part.changes_.insert(part.changes_.end(), begin, end);
  return part;
}

Timeline both(const Timeline& a, const Timeline& b) {
  Timeline result(a.stretch());
  side_by_side(a.changes(), b.changes(), [&](double time, Truth x, Truth y) { result.set(time, x & y); });
  return result;
}

Timeline evaluate(const Formula& formula, Stretch stretch, const Clock& clock, const Comparisons& comparisons,
                  bool is_negated) {
  return Evaluator(clock, comparisons).of(formula, stretch, is_negated);
}

}  // namespace propsynth::logic
