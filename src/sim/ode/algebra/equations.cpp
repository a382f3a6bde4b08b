#include "equations.hpp"

#include <algorithm>
#include <cmath>

#include "sim/compile/kernel_builder.hpp"

namespace propsynth::sim {

Equations::Equations(const System& system, expr::Backend backend)
    : system_(&system), first_result_(system.invariant.size()) {
  const auto numbers = system.state_numbers();
  KernelBuilder rates(system, backend);
  KernelBuilder jacobian(system, backend);
  expr::Rewriter read_rate = rates.reader();
  expr::Rewriter read_partial = jacobian.reader();
  for (std::size_t i = 0; i < system.states.size(); ++i) {
    rates.store(first_result_ + i, read_rate(system.states[i].rate));
    for (const auto& [slot, partial] : system.jacobian[i]) {
      jacobian.store(first_result_ + pattern_.size(), read_partial(partial));
      pattern_.push_back({i, numbers[slot].value_or(system.states.size()), 0});
    }
  }
  rates_ = rates.exact_kernel();
  jacobian_ = jacobian.exact_kernel();

  KernelBuilder pools(system, backend);
  expr::Rewriter read_pool = pools.reader();
  for (const auto& storage : system.storage) {
    if (storage && !storage->offset.is(0))
      pools.store(first_result_ + pool_count_++, pools.at(storage->value) + read_pool(storage->offset));
  }
  pools_ = pools.exact_kernel();
}

Equations::Lane::Lane(const Equations& equations, const expr::Memory& memory)
    : equations_(&equations),
      original_(&memory),
      memory_(0, memory.lanes()),
      rates_(equations.rates_, memory_),
      jacobian_(equations.jacobian_, memory_),
      pools_(equations.pools_, memory_) {
  memory_.grow_to(equations.first_result_ +
                  std::max({equations.pattern_.size(), equations.system_->states.size(), equations.pool_count_}));
}

std::vector<double> Equations::Lane::load(std::size_t lane) {
  lane_ = lane;
  memory_.past = original_->past;
  std::copy_n((*original_)[0], equations_->first_result_ * memory_.lanes(), memory_[0]);
  std::vector<double> y;
  for (const State& state : equations_->system_->states) y.push_back(memory_[state.value][lane]);
  return y;
}

void Equations::Lane::place(const std::vector<double>& y, double time) {
  memory_[slot::time][lane_] = time;
  for (std::size_t i = 0; i < y.size(); ++i) memory_[equations_->system_->states[i].value][lane_] = y[i];
}

void Equations::Lane::rates(const std::vector<double>& y, std::vector<double>& result, double time) {
  place(y, time);
  rates_();
  result.resize(y.size());
  for (std::size_t i = 0; i < y.size(); ++i) result[i] = memory_[equations_->first_result_ + i][lane_];
}

std::vector<MatrixEntry> Equations::Lane::jacobian(const std::vector<double>& y, double time) {
  place(y, time);
  jacobian_();
  std::vector<MatrixEntry> entries = equations_->pattern_;
  for (std::size_t k = 0; k < entries.size(); ++k) entries[k].value = memory_[equations_->first_result_ + k][lane_];
  return entries;
}

std::vector<double> Equations::Lane::pools(const std::vector<double>& y, double time) {
  place(y, time);
  pools_();
  std::vector<double> result(equations_->pool_count_);
  for (std::size_t p = 0; p < result.size(); ++p) result[p] = memory_[equations_->first_result_ + p][lane_];
  return result;
}

}  // namespace propsynth::sim
