#include "pool_monitor.hpp"

#include <cmath>
#include <functional>

#include "propsynth/logic/monitor.hpp"

namespace propsynth::synth {
namespace {

using logic::Formula;
using logic::Relation;
using logic::Term;
using Kind = Formula::Kind;

constexpr Word all = ~Word{0};
constexpr std::size_t remembered = 24;

double value_of(const Term& term, double x) {
  switch (term.kind) {
    case Term::Kind::number: return term.number;
    case Term::Kind::quantity: return x;
    case Term::Kind::negation: return -value_of(term.operands[0], x);
    case Term::Kind::chain: break;
  }
  double value = value_of(term.operands[0], x);
  for (std::size_t i = 0; i < term.operators.size(); ++i) {
    const double next = value_of(term.operands[i + 1], x);
    switch (term.operators[i]) {
      case '+': value += next; break;
      case '-': value -= next; break;
      case '*': value *= next; break;
      case '/': value /= next; break;
      default: value = std::pow(value, next);
    }
  }
  return value;
}

bool holds(const Formula& comparison, double x) {
  for (std::size_t i = 0; i < comparison.relations.size(); ++i) {
    const double left = value_of(comparison.terms[i], x);
    const double right = value_of(comparison.terms[i + 1], x);
    const Relation relation = comparison.relations[i];
    const bool ascending = relation == Relation::less || relation == Relation::less_equal;
    const bool strict = relation == Relation::less || relation == Relation::greater;
    if (!(ascending ? left < right : left > right) && (strict || left != right)) return false;
  }
  return true;
}

void compare(const Formula& comparison, const Pool& pool, std::size_t block, std::span<Word> out) {
  if (const auto band = logic::as_band(comparison); band && !band->strict)
    return pool.within(block, {band->low, band->high}, out);
  for (std::size_t step = 0; step < out.size(); ++step) {
    for (std::size_t i = 0; i < block_size; ++i) {
      out[step] |= Word{holds(comparison, pool.value(block * block_size + i, step))} << i;
    }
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
