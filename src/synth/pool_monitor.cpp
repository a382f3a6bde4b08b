#include "pool_monitor.hpp"

#include <array>
#include <cmath>
#include <functional>

#include "propsynth/logic/monitor.hpp"
#include "propsynth/logic/signal.hpp"

namespace propsynth::synth {
namespace {

using logic::Formula;

using Kind = Formula::Kind;

constexpr Word all = ~Word{0};
constexpr std::size_t remembered = 24;

void compare(const Formula& comparison, const Pool& pool, std::size_t block, std::span<Word> out) {
  if (const auto band = logic::as_band(comparison); band && !band->strict)
    return pool.within(block, {band->low, band->high}, out);
  std::array<double, block_size> values;
  // A comparison reads no times, so the samples can stand in for the observations.
  const logic::Signal samples{.curve = [&](const std::string&) { return std::span<const double>(values); }};
  for (std::size_t step = 0; step < out.size(); ++step) {
    for (std::size_t i = 0; i < block_size; ++i) values[i] = pool.value(block * block_size + i, step);
    const std::vector<double> strengths = robustness(comparison, samples, {0, block_size});
    for (std::size_t i = 0; i < block_size; ++i) out[step] |= Word{strengths[i] > 0} << i;
  }
}

/// Combines each `width` consecutive words in constant time, as a suffix of one run and a prefix of the next (van
/// Herk).
template <typename Combine>
void slide(std::span<const Word> in, std::size_t width, Word neutral, Combine combine, std::span<Word> out) {
  if (width == 0) return std::fill(out.begin(), out.end(), neutral);
  for (std::size_t start = 0; start < out.size(); start += width) {
    const std::size_t end = std::min(start + width, out.size());
    Word word = neutral;
    for (std::size_t k = end; k < start + width; ++k) word = combine(word, in[k]);
    for (std::size_t k = end; k-- > start;) out[k] = word = combine(word, in[k]);
    word = neutral;
    for (std::size_t k = start + 1; k < end; ++k) {
      word = combine(word, in[k + width - 1]);
      out[k] = combine(out[k], word);
    }
  }
}

/// `hold` up to the window, `goal` somewhere in it, and from its start `hold` until the first `goal`.
void until(std::span<const Word> hold, std::span<const Word> goal, std::size_t first, std::size_t width,
           std::span<Word> out) {
  std::vector<Word> held(out.size());
  slide(hold, first, all, std::bit_and(), held);
  slide(goal.subspan(first), width, 0, std::bit_or(), out);
  Word unbounded = 0;
  for (std::size_t k = out.size() + width - 1; k-- > 0;) {
    unbounded = goal[first + k] | (hold[first + k] & unbounded);
    if (k < out.size()) out[k] &= held[k] & unbounded;
  }
}

}  // namespace

std::vector<Word> PoolMonitor::satisfied(const Formula& formula) {
  // Only here, so that nothing is forgotten while `compute` refers to it.
  while (recent_.size() > remembered) recent_.pop_back();
  Truth truth = compute(formula, 1);
  for (std::size_t block = 0; block < pool_.blocks(); ++block) truth.words[block] &= pool_.complete_in(block);
  return std::move(truth.words);
}

const PoolMonitor::Truth& PoolMonitor::recall(const Formula& formula, std::size_t steps) {
  const auto known = std::ranges::find_if(
      recent_, [&](const Memory& memory) { return memory.truth.steps >= steps && memory.formula == formula; });
  if (known != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, known);
  } else {
    recent_.push_front({formula, compute(formula, steps)});
  }
  return recent_.front().truth;
}

PoolMonitor::Truth PoolMonitor::compute(const Formula& formula, std::size_t steps) {
  const logic::Steps window = logic::to_steps(formula.window, pool_.grid().spacing());
  const std::size_t first = std::min(window.first, window.last);
  const std::size_t width = window.first <= window.last ? window.last - window.first + 1 : 0;
  std::vector<const Truth*> operands;
  operands.reserve(formula.operands.size());
  for (const Formula& operand : formula.operands) operands.push_back(&recall(operand, steps + window.last));

  Truth truth{.steps = steps, .words = std::vector<Word>(pool_.blocks() * steps)};
  for (std::size_t block = 0; block < pool_.blocks(); ++block) {
    const std::span<Word> out = truth.of(block);
    const auto fold = [&](Word neutral, auto combine) {
      std::ranges::fill(out, neutral);
      for (const Truth* operand : operands) std::ranges::transform(out, operand->of(block), out.begin(), combine);
    };
    switch (formula.kind) {
      case Kind::falsity: break;
      case Kind::comparison: compare(formula, pool_, block, out); break;
      case Kind::truth:
      case Kind::conjunction: fold(all, std::bit_and()); break;
      case Kind::disjunction: fold(0, std::bit_or()); break;
      case Kind::negation: fold(all, std::bit_xor()); break;
      case Kind::implication: fold(all, [](Word premise, Word conclusion) { return ~premise | conclusion; }); break;
      case Kind::eventually: slide(operands[0]->of(block).subspan(first), width, 0, std::bit_or(), out); break;
      case Kind::always: slide(operands[0]->of(block).subspan(first), width, all, std::bit_and(), out); break;
      case Kind::until:
        if (width > 0) until(operands[0]->of(block), operands[1]->of(block), first, width, out);
        break;
    }
  }
  return truth;
}

}  // namespace propsynth::synth
