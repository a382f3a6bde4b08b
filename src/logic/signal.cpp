#include "propsynth/logic/signal.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "arithmetic.hpp"

namespace propsynth::logic {
namespace {

using Kind = Formula::Kind;
using Row = std::vector<double>;

constexpr double infinity = std::numeric_limits<double>::infinity();
// Stands for a tie, so that the sign alone gives the verdict.
constexpr double hair = std::numeric_limits<double>::min();

double forgiven(const Signal& signal) {
  return 1e-6 * (signal.times.back() - signal.times.front()) /
         std::max(1.0, static_cast<double>(signal.times.size() - 1));
}

double clearance(Relation relation, double left, double right) {
  const bool ascending = is_ascending(relation);
  const bool strict = is_strict(relation);
  if (left == right) return strict ? -hair : hair;
  const double gap = ascending ? right - left : left - right;
  return std::isnan(gap) ? -infinity : gap;
}

/// How far inside a band a value lies. Without branches, so that loops over it are vectorised.
inline double depth(double x, double low, double high, double tie) {
  const double above = x == low ? tie : x - low;
  const double below = x == high ? tie : high - x;
  const double gap = above < below ? above : below;
  return std::isnan(gap) ? -infinity : gap;
}

Row compare(const Formula& comparison, const Signal& signal, Stretch stretch) {
  Row result(stretch.size(), infinity);
  if (const std::optional<Band> band = as_band(comparison); band && !band->strict) {
    const double tie = band->low == band->high ? infinity : hair;
    const double* curve = signal.curve(band->column).data() + stretch.begin;
#pragma omp simd
    for (std::size_t k = 0; k < result.size(); ++k) result[k] = depth(curve[k], band->low, band->high, tie);
    return result;
  }
  Row left = values(comparison.terms[0], signal, stretch);
  for (std::size_t i = 0; i < comparison.relations.size(); ++i) {
    Row right = values(comparison.terms[i + 1], signal, stretch);
    for (std::size_t k = 0; k < result.size(); ++k)
      result[k] = std::min(result[k], clearance(comparison.relations[i], left[k], right[k]));
    left = std::move(right);
  }
  return result;
}

Row negated(Row row) {
  for (double& value : row) value = -value;
  return row;
}

/// `Signal::within` for each observation of a stretch.
std::vector<Stretch> windows(Window window, const Signal& signal, Stretch stretch) {
  const double slip = forgiven(signal);
  const std::span<const double> times = signal.times;
  std::vector<Stretch> result(stretch.size());
  Stretch open = signal.within(window, stretch.begin);
  for (std::size_t k = stretch.begin; k < stretch.end; ++k) {
    while (open.begin < times.size() && (open.begin < k || times[open.begin] < times[k] + window.from - slip))
      ++open.begin;
    while (open.end < times.size() && times[open.end] <= times[k] + window.to + slip) ++open.end;
    result[k - stretch.begin] = {open.begin, std::max(open.begin, open.end)};
  }
  return result;
}

/// The largest value in each of some stretches that only move forward. `row` starts at observation `offset`.
/// A stretch is a suffix of one run, whose maxima are kept, and a prefix of the next.
Row largest(const Row& row, std::size_t offset, const std::vector<Stretch>& stretches) {
  Row result;
  result.reserve(stretches.size());
  Row suffix(row.size() + 1);
  std::size_t middle = 0;
  std::size_t seen = 0;
  double prefix = -infinity;
  for (const Stretch& stretch : stretches) {
    const std::size_t begin = stretch.begin - offset;
    const std::size_t end = stretch.end - offset;
    if (begin >= middle) {
      middle = seen = end;
      prefix = suffix[end] = -infinity;
      for (std::size_t k = end; k-- > begin;) suffix[k] = std::max(suffix[k + 1], row[k]);
    }
    for (; seen < end; ++seen) prefix = std::max(prefix, row[seen]);
    result.push_back(std::max(suffix[begin], prefix));
  }
  return result;
}

double largest(const Row& row, double sign) {
  double result = -infinity;
#pragma omp simd reduction(max : result)
  for (std::size_t k = 0; k < row.size(); ++k) result = sign * row[k] > result ? sign * row[k] : result;
  return result;
}

/// The lowest and the highest of some values, two at a time. Nothing unless there are some and all are finite.
std::optional<std::pair<double, double>> extremes(std::span<const double> values) {
  using Pair = double __attribute__((vector_size(16)));
  if (values.empty()) return std::nullopt;
  Pair low{values.back(), values.back()};
  Pair high = low;
  Pair sum = low;
  for (std::size_t k = 0; k + 1 < values.size(); k += 2) {
    Pair next;
    std::memcpy(&next, &values[k], sizeof next);
    low = next < low ? next : low;
    high = next > high ? next : high;
    sum += next;
  }
  if (!std::isfinite(sum[0] + sum[1])) return std::nullopt;
  return std::pair(std::min(low[0], low[1]), std::max(high[0], high[1]));
}

/// The commonest cases depend only on the extremes: always in a band, and at some time beyond a level.
std::optional<double> from_extremes(const Formula& formula, const Signal& signal, std::size_t k) {
  const std::optional<Band> band = as_band(formula.operands[0]);
  const bool is_always = formula.kind == Kind::always;
  if (!band || band->strict || !(is_always || std::isinf(band->high - band->low))) return std::nullopt;
  const Stretch open = signal.within(formula.window, k);
  const auto found = extremes(signal.curve(band->column).subspan(open.begin, open.size()));
  if (!found) return std::nullopt;
  const auto inside = [&](double x) {
    return depth(x, band->low, band->high, band->low == band->high ? infinity : hair);
  };
  return is_always ? std::min(inside(found->first), inside(found->second))
                   : std::max(inside(found->first), inside(found->second));
}

/// `eventually`, or with `sign` -1, `always`.
Row somewhere(const Formula& formula, const Signal& signal, Stretch stretch, double sign) {
  if (stretch.size() == 1) {
    if (const std::optional<double> quick = from_extremes(formula, signal, stretch.begin)) return {*quick};
    return {sign *
            largest(robustness(formula.operands[0], signal, signal.within(formula.window, stretch.begin)), sign)};
  }
  const std::vector<Stretch> open = windows(formula.window, signal, stretch);
  Row row = robustness(formula.operands[0], signal, {open.front().begin, open.back().end});
  if (sign > 0) return largest(row, open.front().begin, open);
  return negated(largest(negated(std::move(row)), open.front().begin, open));
}

/// The hold up to the window, the goal somewhere in it, and from its start the hold until any goal (Donzé et al.,
/// 2013).
Row until(const Formula& formula, const Signal& signal, Stretch stretch) {
  const std::vector<Stretch> open = windows(formula.window, signal, stretch);
  const Stretch all{stretch.begin, open.back().end};
  const Row hold = robustness(formula.operands[0], signal, all);
  const Row goal = robustness(formula.operands[1], signal, all);
  Row unbounded(all.size() + 1, -infinity);
  for (std::size_t k = all.size(); k-- > 0;) unbounded[k] = std::max(goal[k], std::min(hold[k], unbounded[k + 1]));

  std::vector<Stretch> waits;
  for (std::size_t i = 0; i < open.size(); ++i) waits.push_back({stretch.begin + i, open[i].begin});
  const Row lapses = largest(negated(hold), all.begin, waits);
  Row result = largest(goal, all.begin, open);
  for (std::size_t i = 0; i < open.size(); ++i)
    result[i] = std::min({result[i], -lapses[i], unbounded[open[i].begin - all.begin]});
  return result;
}

Row connect(const Formula& formula, const Signal& signal, Stretch stretch) {
  Row result = robustness(formula.operands[0], signal, stretch);
  if (formula.kind == Kind::implication) result = negated(std::move(result));
  for (std::size_t i = 1; i < formula.operands.size(); ++i) {
    const Row other = robustness(formula.operands[i], signal, stretch);
    for (std::size_t k = 0; k < result.size(); ++k)
      result[k] = formula.kind == Kind::conjunction ? std::min(result[k], other[k]) : std::max(result[k], other[k]);
  }
  return result;
}

}  // namespace

Stretch Signal::within(Window window, std::size_t k) const {
  const std::span<const double> later = times.subspan(k);
  const auto first = std::ranges::lower_bound(later, times[k] + window.from - forgiven(*this));
  const auto last = std::max(first, std::ranges::upper_bound(later, times[k] + window.to + forgiven(*this)));
  return {k + static_cast<std::size_t>(first - later.begin()), k + static_cast<std::size_t>(last - later.begin())};
}

std::vector<double> values(const Term& term, const Signal& signal, Stretch stretch) {
  if (term.kind == Term::Kind::quantity) {
    const std::span<const double> curve = signal.curve(term.column).subspan(stretch.begin, stretch.size());
    return {curve.begin(), curve.end()};
  }
  Row result = term.operands.empty() ? Row(stretch.size(), term.number) : values(term.operands[0], signal, stretch);
  for (std::size_t i = 0; i < term.operators.size(); ++i)
    combine(term.operators[i], result, values(term.operands[i + 1], signal, stretch), result);
  return term.kind == Term::Kind::negation ? negated(std::move(result)) : result;
}

std::vector<double> robustness(const Formula& formula, const Signal& signal, Stretch stretch) {
  if (stretch.size() == 0) return {};
  switch (formula.kind) {
    case Kind::comparison: return compare(formula, signal, stretch);
    case Kind::negation: return negated(robustness(formula.operands[0], signal, stretch));
    case Kind::conjunction:
    case Kind::disjunction:
    case Kind::implication: return connect(formula, signal, stretch);
    case Kind::eventually: return somewhere(formula, signal, stretch, 1);
    case Kind::always: return somewhere(formula, signal, stretch, -1);
    case Kind::until: return until(formula, signal, stretch);
    default: return Row(stretch.size(), formula.kind == Kind::truth ? infinity : -infinity);
  }
}

double margin(const Formula& formula, const Signal& signal) {
  if (formula.kind != Kind::conjunction) return robustness(formula, signal, {})[0];
  double initial = infinity;
  double later = infinity;
  for (const Formula& operand : formula.operands) {
    double& least = reach(operand) == 0 ? initial : later;
    least = std::min(least, robustness(operand, signal, {})[0]);
  }
  return initial > 0 && later < infinity ? later : std::min(initial, later);
}

}  // namespace propsynth::logic
