#include "pool_monitor.hpp"

#include <functional>

#include "propsynth/logic/signal.hpp"

namespace propsynth::synth {
namespace {

using logic::Formula;
using logic::Timeline;
using Kind = Formula::Kind;

constexpr std::size_t remembered = 16;

/// Of any comparison, one sample at a time.
void compare_each(const Formula& comparison, const Pool& pool, std::size_t block, Curve times, std::span<Word> out) {
  const logic::Clock clock(times);
  std::vector<double> values(times.size());
  for (std::size_t i = 0; i < block_size; ++i) {
    for (std::size_t step = 0; step < values.size(); ++step) values[step] = pool.value(block * block_size + i, step);
    const model::Spline curve = model::Spline::holding(times, values);
    const Timeline timeline = logic::timeline(
        comparison, {clock, [&](const std::string&) -> const model::Spline& { return curve; }}, {0, times.back()});
    auto change = timeline.changes().begin();
    for (std::size_t step = 0; step < out.size(); ++step) {
      if (std::next(change) != timeline.changes().end() && std::next(change)->time <= times[step]) ++change;
      out[step] |= change->truth & Word{1} << i;
    }
  }
}

}  // namespace

void PoolMonitor::adopt(const Formula& formula) {
  formula_ = &formula;
  comparisons_.clear();
  while (recent_.size() > remembered) recent_.pop_back();
  find_comparisons(formula, false);
}

void PoolMonitor::find_comparisons(const Formula& formula, bool is_throughout) {
  for (const Formula& operand : formula.operands) {
    const bool is_hold = formula.kind == Kind::until && &operand == formula.operands.data();
    const bool is_inherited = formula.kind == Kind::conjunction && is_throughout;
    find_comparisons(operand, formula.kind == Kind::always || is_hold || is_inherited);
  }
  if (formula.kind != Kind::comparison) return;
  const auto known = std::ranges::find_if(recent_, [&](const Memory& memory) {
    return memory.is_throughout == is_throughout && memory.comparison == formula;
  });
  if (known != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, known);
  } else {
    recent_.push_front({formula, is_throughout, std::vector<std::optional<Timeline>>(pool_.blocks())});
  }
  comparisons_.emplace_back(&formula, &recent_.front());
}

Timeline PoolMonitor::compare(const Memory& memory, std::size_t block, double until) const {
  std::vector<Word> words(clock_.count_before(model::next_instant(until)));
  if (const auto band = logic::as_band(memory.comparison); band && !band->strict) {
    pool_.within(block, {band->low, band->high}, words);
    if (memory.is_throughout) pool_.rule_out_overshoots(block, {band->low, band->high}, words);
  } else {
    compare_each(memory.comparison, pool_, block, times_, words);
  }
  Timeline timeline({0, until}, words[0]);
  for (std::size_t step = 1; step < words.size(); ++step) {
    if (words[step] != words[step - 1]) timeline.set(times_[step], words[step]);
  }
  return timeline;
}

Word PoolMonitor::satisfied(std::size_t block) {
  const auto recall = [&](const Formula& comparison, logic::Stretch stretch, bool /*is_negated*/) {
    Memory& memory = *std::ranges::find(comparisons_, &comparison, &decltype(comparisons_)::value_type::first)->second;
    std::optional<Timeline>& known = memory.blocks[block];
    if (!known || known->stretch().last < stretch.last) known = compare(memory, block, stretch.last);
    return known.value().during(stretch);
  };
  return logic::evaluate(*formula_, {}, clock_, std::cref(recall)).at_start() & pool_.complete_in(block);
}

}  // namespace propsynth::synth
