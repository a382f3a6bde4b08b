// The improved (μ, λ) evolution strategy of Runarsson and Yao (2005), in the unit cube. There are no constraints, so
// its stochastic ranking is a plain one. A whole generation is scored at once, so that the engine can run it side by
// side.
#pragma once

#include <Eigen/Core>

#include <cstdint>
#include <random>

namespace propsynth::analysis {

/// Maps any point into the unit cube, by mirroring at its faces.
inline Eigen::MatrixXd folded(const Eigen::MatrixXd& points) {
  return points.unaryExpr([](double x) { return std::abs(x - 2 * std::round(x / 2)); });
}

class EvolutionStrategy {
 public:
  /// Starts all over the cube.
  EvolutionStrategy(Eigen::Index dimensions, std::uint64_t seed);

  /// Starts at a point, and about a step away from it.
  EvolutionStrategy(const Eigen::VectorXd& centre, double step, std::uint64_t seed);

  /// A point in each column.
  [[nodiscard]] const Eigen::MatrixXd& generation() const { return points_; }

  /// Breeds the next generation from the points of least loss.
  void advance(const Eigen::VectorXd& losses);

 private:
  double normal();

  std::mt19937_64 random_;
  double longest_step_;
  Eigen::MatrixXd points_;
  Eigen::MatrixXd steps_;  ///< Each point's own, in each direction.
};

}  // namespace propsynth::analysis
