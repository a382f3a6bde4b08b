#include "consistency.hpp"

#include <algorithm>
#include <cmath>

#include "relaxation.hpp"

namespace propsynth::sim {
namespace {

constexpr int most_iterations = 500;
/// The damping of fast reactions starts high and decays with each iteration, so that the last steps are Newton's own.
constexpr double initial_damping = 10;
constexpr double damping_decay = 0.85;
/// A reaction that speeds itself up keeps this much damping, so that its step goes the way of its flux.
constexpr double least_unstable_damping = 2.0;
/// An unknown has converged when its change is within these shares of its value and of its largest value.
constexpr double relative_tolerance = 1e-12;
constexpr double rounding_tolerance = 1e-14;

class Newton {
 public:
  Newton(const System& system, Equations::Lane& equations, double time, bool moves_extents)
      : system_(system), equations_(equations), time_(time), position_(system.states.size() + 1) {
    for (std::size_t i = 0; i < system.states.size(); ++i) {
      if (!system.states[i].algebraic || (system.states[i].is_extent && !moves_extents)) continue;
      position_[i] = unknowns_.size();
      unknowns_.push_back(i);
    }
  }

  [[nodiscard]] const std::vector<std::size_t>& unknowns() const { return unknowns_; }

  /// What to subtract from each unknown.
  ///
  /// The equilibrium of fast reactions may be singular, and they must not leave it for another root. So their
  /// steps are those of implicit Euler in the fast time, which get longer as `damping` falls.
  std::vector<double> correction(const std::vector<double>& y, double damping) {
    std::vector<double> rates;
    equations_.rates(y, rates, time_);
    std::vector<double> result;
    result.reserve(unknowns_.size());
    for (const std::size_t i : unknowns_) result.push_back(rates[i]);
    if (std::ranges::all_of(result, [](double residual) { return residual == 0; })) return result;

    std::vector<MatrixEntry> block;
    std::vector<double> diagonal(unknowns_.size());
    std::vector<double> size(unknowns_.size());
    for (const MatrixEntry& entry : equations_.jacobian(y, time_)) {
      const auto& row = position_[entry.row];
      const auto& column = position_[entry.column];
      if (!row || entry.column == y.size()) continue;
      size[*row] = std::max(size[*row], std::abs(y[entry.column]));
      if (column) block.push_back({*row, *column, entry.value});
      if (column == row) diagonal[*row] = entry.value;
    }
    for (std::size_t k = 0; k < unknowns_.size(); ++k) {
      if (!system_.states[unknowns_[k]].is_extent) continue;
      const double speed = std::abs(diagonal[k]) + (size[k] > 0 ? std::abs(result[k]) / size[k] : 0);
      block.push_back(
          {k, k, speed == 0 ? -1 : -speed * (diagonal[k] >= 0 ? std::max(damping, least_unstable_damping) : damping)});
    }
    PivotedLu(unknowns_.size(), block).solve(result);
    return result;
  }

 private:
  const System& system_;
  Equations::Lane& equations_;
  double time_;
  std::vector<std::size_t> unknowns_;
  std::vector<std::optional<std::size_t>> position_;
};

bool solve(Newton newton, const System& system, const expr::Memory& memory, std::size_t lane, std::vector<double>& y) {
  const std::vector<std::size_t>& unknowns = newton.unknowns();
  std::vector<double> largest;
  largest.reserve(unknowns.size());
  for (const std::size_t i : unknowns) largest.push_back(memory[system.states[i].peak()][lane]);

  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    const std::vector<double> change = newton.correction(y, initial_damping * std::pow(damping_decay, iteration));
    // Extents add up to the pools, so the rounding of the largest is in the fluxes of all.
    double largest_extent = 0;
    for (const std::size_t i : unknowns) {
      if (system.states[i].is_extent) largest_extent = std::max(largest_extent, std::abs(y[i]));
    }
    bool converged = true;
    for (std::size_t k = 0; k < unknowns.size(); ++k) {
      double& value = y[unknowns[k]];
      // From a singular point, or outside the equations' domain, the only way on is another guess.
      value = std::isfinite(change[k]) ? value - change[k] : std::abs(value) / 2 + 1.0 / (iteration + 1);
      largest[k] = std::max({largest[k], std::abs(value), system.states[unknowns[k]].is_extent ? largest_extent : 0});
      converged =
          converged && std::abs(change[k]) <= relative_tolerance * std::abs(value) + rounding_tolerance * largest[k];
    }
    if (converged) return true;
  }
  return false;
}

}  // namespace

bool make_consistent(const System& system, Equations::Lane& equations, expr::Memory& memory, std::size_t lane) {
  const double time = memory[slot::time][lane];
  std::vector<double> y = equations.load(lane);
  if (std::ranges::any_of(system.states, &State::is_extent)) {
    std::vector<double> relaxed = y;
    if (solve(Newton(system, equations, time, false), system, memory, lane, relaxed)) {
      relax_fast_reactions(system, equations, time, relaxed);
      y = std::move(relaxed);
    }
  }
  if (!solve(Newton(system, equations, time, true), system, memory, lane, y)) return false;
  for (std::size_t i = 0; i < y.size(); ++i) memory[system.states[i].value][lane] = y[i];
  return true;
}

}  // namespace propsynth::sim
