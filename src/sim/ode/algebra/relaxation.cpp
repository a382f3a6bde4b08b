#include "relaxation.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace propsynth::sim {
namespace {

using Vector = std::vector<double>;

constexpr int most_steps = 5'000;
/// The error of a step, as a fraction of each pool. The path only has to end in the right place.
constexpr double tolerance = 0.1;
/// A pool that starts empty is followed down to this share of the largest.
constexpr double depth = 1e-6;
/// A pool is a sum of extents, and so is noise below this share of the largest.
constexpr double rounding = 1e-13;
/// Reactions are at rest if Newton's method would change no pool by more than this fraction.
constexpr double at_rest = 1e-7;
/// Steps are in units of the time scale of the fastest reaction at the start.
constexpr double first_step = 0.1;
constexpr double longest_step = 1e40;
/// The step controller aims a little short of the tolerance, and changes a step only within these factors.
constexpr double safety = 0.8;
constexpr double most_growth = 10;
constexpr double most_shrinking = 0.25;

double magnitude(const Vector& values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

/// Linearly implicit Euler steps, whose error is measured in the pools, since the extents hide the small ones.
class Relaxation {
 public:
  Relaxation(const System& system, Equations::Lane& equations, double time, Vector& y)
      : system_(system), equations_(equations), time_(time), y_(y), position_(y.size() + 1) {
    for (std::size_t i = 0; i < y.size(); ++i) {
      if (!system.states[i].algebraic) continue;
      position_[i] = unknowns_.size();
      unknowns_.push_back(i);
    }
    linearise();
    // A trace that is there from the start may be the seed of an autocatalysis.
    const double shallow = depth * magnitude(pools_);
    for (const double pool : pools_) floors_.push_back(pool > 0 ? std::min(pool, shallow) : shallow);
  }

  void run() {
    if (is_at_rest()) return;
    const double unit = 1 / fastest_rate();
    double step = first_step * unit;
    for (int count = 0; count < most_steps && step > 0 && step < longest_step * unit; ++count) {
      const PivotedLu factors = factorise(step);
      Vector next = moved(y_, factors, fluxes_);
      const Vector pools = equations_.pools(next, time_);
      const double error = empties_a_pool(pools) ? HUGE_VAL : error_of(next, pools, factors) / tolerance;
      step *= std::isnan(error) ? most_shrinking : std::clamp(safety / std::sqrt(error), most_shrinking, most_growth);
      if (!(error <= 1)) continue;
      const bool has_slowed = distance(pools, pools_) < at_rest;
      y_ = std::move(next);
      linearise();
      if (has_slowed && is_at_rest()) return;
    }
  }

 private:
  Vector fluxes_at(const Vector& y) {
    Vector rates;
    equations_.rates(y, rates, time_);
    Vector fluxes;
    fluxes.reserve(unknowns_.size());
    for (const std::size_t i : unknowns_) fluxes.push_back(rates[i]);
    return fluxes;
  }

  void linearise() {
    fluxes_ = fluxes_at(y_);
    pools_ = equations_.pools(y_, time_);
    noise_ = 0;
    for (const std::size_t i : unknowns_) {
      if (system_.states[i].is_extent) noise_ = std::max(noise_, rounding * std::abs(y_[i]));
    }
    matrix_.clear();
    for (const MatrixEntry& entry : equations_.jacobian(y_, time_)) {
      const auto& row = position_[entry.row];
      const auto& column = position_[entry.column];
      if (row && column) matrix_.push_back({*row, *column, -entry.value});
    }
  }

  [[nodiscard]] bool is_extent(std::size_t unknown) const { return system_.states[unknowns_[unknown]].is_extent; }

  [[nodiscard]] double fastest_rate() const {
    double fastest = 0;
    for (const MatrixEntry& entry : matrix_) {
      if (is_extent(entry.row) && is_extent(entry.column)) fastest = std::max(fastest, std::abs(entry.value));
    }
    return fastest > 0 ? fastest : 1;
  }

  [[nodiscard]] PivotedLu factorise(double step) const {
    std::vector<MatrixEntry> matrix = matrix_;
    for (std::size_t k = 0; k < unknowns_.size(); ++k) {
      if (is_extent(k)) matrix.push_back({k, k, 1 / step});
    }
    return {unknowns_.size(), matrix};
  }

  [[nodiscard]] Vector moved(Vector y, const PivotedLu& factors, Vector fluxes) const {
    factors.solve(fluxes);
    for (std::size_t k = 0; k < unknowns_.size(); ++k) y[unknowns_[k]] += fluxes[k];
    return y;
  }

  /// The largest relative difference, or infinity if one is not a number.
  [[nodiscard]] double distance(const Vector& pools, const Vector& others) const {
    double largest = 0;
    for (std::size_t p = 0; p < pools.size(); ++p) {
      const double gap = std::abs(pools[p] - others[p]) - noise_;
      if (!std::isfinite(gap)) return HUGE_VAL;
      if (gap > 0) largest = std::max(largest, gap / (std::max(std::abs(pools[p]), std::abs(pools_[p])) + floors_[p]));
    }
    return largest;
  }

  double error_of(const Vector& next, const Vector& pools, const PivotedLu& factors) {
    Vector change = fluxes_at(next);
    for (std::size_t k = 0; k < change.size(); ++k) change[k] = (change[k] - fluxes_[k]) / 2;
    return distance(pools, equations_.pools(moved(next, factors, std::move(change)), time_));
  }

  /// The error estimate misses a step through zero, since a saturating law has the same plateau on both sides.
  [[nodiscard]] bool empties_a_pool(const Vector& pools) const {
    for (std::size_t p = 0; p < pools.size(); ++p) {
      if (pools_[p] > noise_ && pools[p] < -noise_) return true;
    }
    return false;
  }

  bool is_at_rest() {
    return magnitude(fluxes_) == 0 ||
           distance(equations_.pools(moved(y_, factorise(HUGE_VAL), fluxes_), time_), pools_) < at_rest;
  }

  const System& system_;
  Equations::Lane& equations_;
  double time_;
  Vector& y_;
  std::vector<std::size_t> unknowns_;
  std::vector<std::optional<std::size_t>> position_;
  Vector floors_;  ///< By pool.
  Vector pools_;
  Vector fluxes_;
  std::vector<MatrixEntry> matrix_;
  double noise_ = 0;
};

}  // namespace

void relax_fast_reactions(const System& system, Equations::Lane& equations, double time, std::vector<double>& y) {
  Relaxation(system, equations, time, y).run();
}

}  // namespace propsynth::sim
