#include "amplification.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "sim/compile/kernel_builder.hpp"

namespace propsynth::sim {
namespace {

constexpr std::size_t nowhere = std::numeric_limits<std::size_t>::max();
/// A cycle that conserves its states has a pivot of almost zero, which rounding must not turn into growth.
constexpr double rounding_margin = 1e-10;

}  // namespace

Couplings::Couplings(const System& system, Slot first, expr::Backend backend)
    : rows(system.states.size()), delayed(system.states.size()), assigned(system.states.size()) {
  const auto numbers = system.state_numbers();
  KernelBuilder builder(system, backend);
  expr::Rewriter read = builder.fast_reader(builder.at(slot::query), builder.current_state());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (system.states[i].is_probe) continue;
    for (const auto& [slot, partial] : system.jacobian[i]) {
      const auto& column = numbers[slot];
      if (!column) continue;
      builder.store(first, read(partial));
      rows[i].push_back({*column, first++});
    }
    if (!system.remembered.empty()) delayed[i] = system.states_in_past(system.states[i].rate);
  }
  kernel = builder.fast_kernel();
  assigned = system.assignment_inputs();
}

std::size_t Couplings::slots(const System& system) {
  std::size_t count = 0;
  for (const expr::Gradient& row : system.jacobian) count += row.size();
  return count;
}

Amplification::Amplification(const System& system, const Couplings& couplings, const expr::Memory& memory)
    : system_(system), couplings_(couplings), memory_(memory), position_(system.states.size(), nowhere) {}

std::vector<std::size_t> Amplification::find(std::size_t lane, std::span<const std::size_t> small, double time) {
  load(lane, small, time);
  std::vector<std::size_t> growing;
  const auto is_algebraic = [&](std::size_t state) { return system_.states[state].algebraic; };
  // The pivots alone would miss an oscillation that grows.
  for (std::size_t k = 0; k < order_.size(); ++k) {
    if (is_algebraic(order_[k])) continue;
    if (at(k, k) <= 0 || feeds_on_its_past(lane, order_[k])) growing.push_back(order_[k]);
  }
  for (std::size_t k = 0; k < order_.size(); ++k) {
    if (is_algebraic(order_[k]) ? at(k, k) != 0 : at(k, k) > 0) {
      eliminate(k);
    } else if (at(k, k) <= 0 && !std::ranges::contains(growing, order_[k]) && !is_algebraic(order_[k])) {
      growing.push_back(order_[k]);
    }
  }
  add_feeders(lane, growing);
  std::erase_if(growing, is_algebraic);
  return growing;
}

void Amplification::load(std::size_t lane, std::span<const std::size_t> small, double time) {
  for (const std::size_t state : order_) position_[state] = nowhere;
  order_.clear();
  for (const bool algebraic : {true, false}) {
    for (const std::size_t state : small) {
      if (system_.states[state].algebraic != algebraic) continue;
      position_[state] = order_.size();
      order_.push_back(state);
    }
  }
  matrix_.assign(order_.size() * order_.size(), 0);
  work_ = matrix_.size();
  for (std::size_t k = 0; k < order_.size(); ++k) {
    for (const auto& [column, value] : couplings_.rows[order_[k]]) {
      if (is_small(column)) at(k, position_[column]) = -memory_[value][lane];
    }
    if (!system_.states[order_[k]].algebraic) at(k, k) += 1 / time + rounding_margin * std::abs(at(k, k));
  }
}

void Amplification::eliminate(std::size_t k) {
  const std::size_t size = order_.size();
  for (std::size_t row = k + 1; row < size; ++row) {
    if (at(row, k) == 0) continue;
    const double factor = at(row, k) / at(k, k);
    for (std::size_t column = k + 1; column < size; ++column) at(row, column) -= factor * at(k, column);
    work_ += size - k;
  }
}

/// A coupling that is zero now counts, since it may have been open before.
void Amplification::add_feeders(std::size_t lane, std::vector<std::size_t>& states) const {
  const auto add = [&](std::size_t state) {
    if (is_small(state) && !std::ranges::contains(states, state)) states.push_back(state);
  };
  for (std::size_t done = 0; done < states.size();) {
    const std::size_t state = states[done++];
    for (const auto& [column, value] : couplings_.rows[state]) {
      if (memory_[value][lane] >= 0 || system_.states[state].algebraic) add(column);
    }
    std::ranges::for_each(couplings_.delayed[state], add);
    std::ranges::for_each(couplings_.assigned[state], add);
  }
}

/// The Jacobian says nothing of delayed terms, so a cycle through one is taken to grow. That is asked only of a state
/// that has fallen, since one that is just starting would be followed for nothing.
bool Amplification::feeds_on_its_past(std::size_t lane, std::size_t state) const {
  const State& own = system_.states[state];
  if (couplings_.delayed[state].empty() || memory_[own.peak()][lane] <= 2 * std::abs(memory_[own.value][lane]))
    return false;
  std::vector<std::size_t> feeders = couplings_.delayed[state];
  std::erase_if(feeders, [&](std::size_t other) { return !is_small(other); });
  add_feeders(lane, feeders);
  return std::ranges::contains(feeders, state);
}

}  // namespace propsynth::sim
