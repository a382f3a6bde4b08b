#include "evolution.hpp"

#include <boost/random/normal_distribution.hpp>

#include <algorithm>
#include <numeric>

#include "propsynth/model/uniform.hpp"

namespace propsynth::analysis {
namespace {

// The values that this strategy is usually run with.
constexpr Eigen::Index offspring_per_parent = 7;
constexpr double differential_weight = 0.85;
constexpr double step_smoothing = 0.2;

/// Small, since several starts run and each is finished by another method.
Eigen::Index population_size(Eigen::Index dimensions) { return 4 * (dimensions + 3); }

}  // namespace

EvolutionStrategy::EvolutionStrategy(Eigen::Index dimensions, std::uint64_t seed)
    : random_(seed),
      longest_step_(1 / std::sqrt(static_cast<double>(dimensions))),
      points_(dimensions, population_size(dimensions)),
      steps_(Eigen::MatrixXd::Constant(dimensions, points_.cols(), longest_step_)) {
  for (double& x : points_.reshaped()) x = model::to_uniform(random_());
}

EvolutionStrategy::EvolutionStrategy(const Eigen::VectorXd& centre, double step, std::uint64_t seed)
    : EvolutionStrategy(centre.size(), seed) {
  steps_.setConstant(std::min(step, longest_step_));
  for (double& x : points_.reshaped()) x = steps_(0, 0) * normal();
  points_.col(0).setZero();
  points_ = folded(points_.colwise() + centre);
}

/// Boost's, since the standard library's may differ between versions.
double EvolutionStrategy::normal() { return boost::random::normal_distribution()(random_); }

void EvolutionStrategy::advance(const Eigen::VectorXd& losses) {
  std::vector<Eigen::Index> ranked(points_.cols());
  std::iota(ranked.begin(), ranked.end(), 0);
  std::ranges::stable_sort(ranked, {}, [&](Eigen::Index i) { return losses[i]; });
  const Eigen::MatrixXd parents = points_(Eigen::all, ranked);
  const Eigen::MatrixXd parent_steps = steps_(Eigen::all, ranked);
  const Eigen::Index survivors = (points_.cols() + offspring_per_parent - 1) / offspring_per_parent;
  const auto dimensions = static_cast<double>(points_.rows());
  const double shared_rate = 1 / std::sqrt(2 * dimensions);
  const double own_rate = 1 / std::sqrt(2 * std::sqrt(dimensions));

  for (Eigen::Index child = 0; child < points_.cols(); ++child) {
    const Eigen::Index parent = child % survivors;
    points_.col(child) = parents.col(parent);
    steps_.col(child) = parent_steps.col(parent);
    if (child + 1 < survivors) {
      points_.col(child) += differential_weight * (parents.col(0) - parents.col(parent + 1));
      continue;
    }
    const double shared = shared_rate * normal();
    for (Eigen::Index i = 0; i < points_.rows(); ++i) {
      const double step = std::min(steps_(i, child) * std::exp(shared + own_rate * normal()), longest_step_);
      points_(i, child) += step * normal();
      steps_(i, child) = std::lerp(steps_(i, child), step, step_smoothing);
    }
  }
  points_ = folded(points_);
}

}  // namespace propsynth::analysis
