#include "levels.hpp"

#include <algorithm>

#include "propsynth/model/select.hpp"

namespace propsynth::sim {
namespace {

/// Below this, rounding sets the error.
constexpr double tightest_rtol = 1e-12;
/// A column keeps its digits down to this share of its size if no level says where they matter.
constexpr double deepest_share = 1e-100;

double size_of(const model::Trajectories& run, std::size_t column) {
  double size = 0;
  for (std::size_t sample = 0; sample < run.samples; ++sample) {
    for (const double value : run.curve(sample, column))
      size = std::isfinite(value) ? std::max(size, std::abs(value)) : size;
  }
  return size;
}

/// Whether a sample falls, after its peak, to where the usual tolerances leave it no digits.
bool falls_far(const model::Trajectories& run, std::size_t column) {
  constexpr double far_share = 1e-3;
  bool has_fallen = false;
  for (std::size_t sample = 0; sample < run.samples; ++sample) {
    double peak = 0;
    for (const double value : run.curve(sample, column)) {
      if (value < -far_share * peak) return false;  // It changes sign, so its small values are differences.
      has_fallen |= value < far_share * peak;
      peak = std::isfinite(value) ? std::max(peak, value) : peak;
    }
  }
  return has_fallen;
}

/// The states that a value is computed from, and all that act on them.
std::set<std::size_t> upstream_of(const System& system, const Expr& value) {
  const auto numbers = system.state_numbers();
  const auto assigned = system.assignment_inputs();
  std::set<std::size_t> found;
  std::vector<std::size_t> open;
  const auto add = [&](std::size_t state) {
    if (found.insert(state).second) open.push_back(state);
  };
  const auto add_slot = [&](Slot slot) {
    if (const auto& number = numbers[slot]) add(*number);
  };
  std::ranges::for_each(expr::variables_in(value), add_slot);
  while (!open.empty()) {
    const std::size_t state = open.back();
    open.pop_back();
    for (const expr::Partial& partial : system.jacobian[state]) add_slot(partial.variable);
    std::ranges::for_each(assigned[state], add);
    if (!system.remembered.empty()) std::ranges::for_each(system.states_in_past(system.states[state].rate), add);
  }
  return found;
}

bool is_difference(const System& system, const Expr& value) {
  const auto numbers = system.state_numbers();
  expr::PartFinder moves = expr::dependence_on([&](Slot slot) { return numbers[slot].has_value(); });
  return std::ranges::any_of(expr::parts_of({&value, 1}),
                             [&](const Expr& part) { return part.op() == expr::Op::subtract && moves(part); });
}

}  // namespace

SolverSettings with_short_step_limit(SolverSettings settings, const SolverStats& coarse) {
  constexpr std::size_t step_factor = 20;
  // This many steps can follow a decay through every decade that there is.
  constexpr std::size_t steps_of_decay = 20'000;
  settings.most_steps = std::min(settings.most_steps, step_factor * coarse.steps + steps_of_decay);
  return settings;
}

Levels::Levels(const CompiledModel& compiled, const RequiredLevels& watched, const Batch& run,
               std::span<const double> peaks, double share)
    : wanted_(watched), served_(watched) {
  auto view = run.begin();
  for (auto& [horizon, columns] : served_) {
    std::size_t number = 0;
    for (auto& [column, level] : columns) {
      const double size = size_of(*view, number);
      double& wanted = wanted_[horizon][column];
      if (level == 0) wanted = falls_far(*view, number) ? deepest_share * size : HUGE_VAL;
      ++number;
      if (std::isfinite(wanted) && (size == 0 || wanted < share * size)) add(compiled, column, wanted, size, peaks);
      if (size > 0) level = std::min(level, share * size);
    }
    ++view;
  }
}

void Levels::add(const CompiledModel& compiled, const std::string& column, double level, double size,
                 std::span<const double> peaks) {
  const System& system = compiled.system;
  const Expr value = system.values[model::observable(compiled.model, column).quantity];
  for (const std::size_t state : upstream_of(system, value)) {
    // Where this run showed no scale, as it may for other samples, the level itself is the best guess.
    if (size == 0 && peaks[state] > 0) continue;
    const double wanted = peaks[state] > 0 ? peaks[state] * (level / size) : level;
    double& known = sizes_.try_emplace(state, wanted).first->second;
    known = std::min(known, wanted);
  }
  if (level < fine_share * size && level > deepest_share * size && is_difference(system, value))
    rtol_ = std::clamp(level_error * level / size, tightest_rtol, rtol_);
}

void Levels::tighten(std::vector<double>& atol, double accuracy) const {
  for (const auto& [state, size] : sizes_) atol[state] = std::min(atol[state], std::max(accuracy * size, lowest_atol));
}

}  // namespace propsynth::sim
