#include "propsynth/logic/stream.hpp"

#include <algorithm>

#include "arithmetic.hpp"

namespace propsynth::logic {
namespace {

/// A review, which looks for an early verdict, costs about as much as this many jumps.
constexpr std::size_t least_between_reviews = 32;
/// Reviews wait for the jumps seen to grow by an eighth, so that all of them together take linear time.
constexpr std::size_t review_growth_parts = 8;

void add_columns(const Term& term, std::span<const std::string> names, std::vector<std::size_t>& columns) {
  if (term.kind == Term::Kind::quantity) columns.push_back(std::ranges::find(names, term.column) - names.begin());
  for (const Term& operand : term.operands) add_columns(operand, names, columns);
}

bool compares(const Formula& comparison, const std::size_t* column, std::span<const double> values) {
  const auto value_of = [&](const Term& term) {
    return term.kind == Term::Kind::number     ? term.number
           : term.kind == Term::Kind::quantity ? values[*column++]
                                               : compute(term, [&](const Term&) { return values[*column++]; });
  };
  double left = value_of(comparison.terms[0]);
  for (std::size_t i = 0; i < comparison.relations.size(); ++i) {
    const double right = value_of(comparison.terms[i + 1]);
    if (!related(comparison.relations[i], left, right)) return false;
    left = right;
  }
  return true;
}

}  // namespace

bool StreamMonitor::can_decide(const Formula& formula) {
  using enum Term::Kind;
  return !has_term(formula, measurement) && !has_term(formula, time) && !has_term(formula, rate);
}

StreamMonitor::StreamMonitor(const Formula& formula, std::span<const std::string> columns)
    : formula_(&formula), reach_(reach(formula)) {
  add_records(formula, columns);
  std::ranges::sort(records_, {}, &Record::comparison);
}

void StreamMonitor::add_records(const Formula& formula, std::span<const std::string> columns) {
  for (const Formula& operand : formula.operands) add_records(operand, columns);
  if (formula.kind != Formula::Kind::comparison) return;
  Record& record = records_.emplace_back(Record{&formula, {}, Timeline({0, reach_})});
  for (const Term& term : formula.terms) add_columns(term, columns, record.columns);
}

void StreamMonitor::restart() {
  seen_ = next_review_ = 0;
  for (Record& record : records_) record.timeline.set(0, 0);
}

/// The verdict if, from `time` on, every comparison goes in the formula's favour or else against it.
bool StreamMonitor::holds_if(double time, bool is_lucky) const {
  const auto comparisons = [&](const Formula& comparison, Stretch stretch, bool is_negated) {
    Timeline known = std::ranges::lower_bound(records_, &comparison, {}, &Record::comparison)->timeline.during(stretch);
    if (time <= reach_) known.set(time, is_lucky != is_negated ? always_true : 0);
    return known;
  };
  return evaluate(*formula_, {}, Clock(), std::cref(comparisons)).at_start() != 0;
}

std::optional<bool> StreamMonitor::see(double time, std::span<const double> values) {
  if (time > reach_) return holds_if(time, false);
  for (Record& record : records_)
    record.timeline.set(time, compares(*record.comparison, record.columns.data(), values) ? always_true : 0);
  if (++seen_ < next_review_ || time == 0) return std::nullopt;
  next_review_ = seen_ + std::max(least_between_reviews, seen_ / review_growth_parts);
  const bool at_worst = holds_if(time, false);
  return at_worst || !holds_if(time, true) ? std::optional(at_worst) : std::nullopt;
}

}  // namespace propsynth::logic
