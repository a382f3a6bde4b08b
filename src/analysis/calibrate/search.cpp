#include "search.hpp"

#include <random>
#include <unsupported/Eigen/LevenbergMarquardt>

#include "evolution.hpp"

namespace propsynth::analysis {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

// The unperturbed model should lie well inside each band, since the population has to fit around it.
constexpr double nominal_pad = 0.02;
constexpr double sample_pad = 0.01;

constexpr int most_nominal_steps = 60;
/// A residual of 1 is a miss by about 6% of the formula's level, which no choice of samples will mend.
constexpr double far_off = 1;

/// More samples, and since each step then costs more, fewer steps or generations.
struct Stage {
  std::size_t samples;
  int steps;
};
constexpr std::array<Stage, 3> least_squares_stages{{{8, 15}, {32, 8}, {128, 4}}};
constexpr std::array<Stage, 2> noisy_stages{{{16, 10}, {64, 5}}};
/// A candidate that passes after fewer samples than this may still be off the centre of the bands.
constexpr std::size_t enough_samples = 32;
/// With a share this low, more samples will not bring a candidate in.
constexpr double hopeless_share = 0.5;

class PointSearch {
 public:
  PointSearch(const RobustnessObjective& objective, std::size_t dimensions, Allowance allowance)
      : objective_(objective),
        allowance_(allowance),
        attempt_{VectorXd::Constant(static_cast<Eigen::Index>(dimensions), 0.5)} {}

  [[nodiscard]] bool is_over() const {
    return attempt_.evaluations >= allowance_.evaluations || allowance_.must_stop();
  }
  [[nodiscard]] Attempt& attempt() { return attempt_; }

  MatrixXd residuals(const MatrixXd& points, std::size_t samples) {
    attempt_.evaluations += points.cols();
    return objective_.residuals(folded(points), samples, samples == 0 ? nominal_pad : sample_pad);
  }

  /// Keeps the best point that the strategy finds, and returns its loss.
  double evolve(EvolutionStrategy strategy, std::uint64_t generations, std::size_t samples) {
    double least = HUGE_VAL;
    for (std::uint64_t generation = 0; generation < generations; ++generation) {
      const MatrixXd& points = strategy.generation();
      const std::uint64_t left = allowance_.evaluations - std::min(allowance_.evaluations, attempt_.evaluations);
      const auto count = static_cast<Eigen::Index>(std::clamp<std::uint64_t>(left, 1, points.cols()));
      const VectorXd losses = residuals(points.leftCols(count), samples).colwise().squaredNorm();
      if (Eigen::Index best = 0; losses.minCoeff(&best) < least) {
        least = losses[best];
        attempt_.point = points.col(best);
      }
      if (least == 0 || is_over()) break;
      strategy.advance(losses);
    }
    return least;
  }

  /// By least squares.
  void refine(std::size_t samples, int most_steps);

 private:
  const RobustnessObjective& objective_;
  Allowance allowance_;
  Attempt attempt_;
};

/// The residuals, and a faint pull to the starting point, which keeps still what no property tells anything about.
struct LeastSquares : Eigen::DenseFunctor<double> {
  static constexpr double pull = 0.02;
  static constexpr double nudge = 1e-3;

  LeastSquares(PointSearch& owner, std::size_t sample_count)
      : DenseFunctor(static_cast<int>(owner.attempt().point.size()),
                     static_cast<int>(owner.residuals(owner.attempt().point, sample_count).size() +
                                      owner.attempt().point.size())),
        search(owner),
        samples(sample_count),
        anchor(owner.attempt().point) {}

  int operator()(const VectorXd& point, VectorXd& result) const {
    result << search.residuals(point, samples), pull * (point - anchor);
    return 0;
  }

  /// All the neighbours share one run.
  int df(const VectorXd& point, MatrixXd& jacobian) const {
    MatrixXd points = point.replicate(1, inputs() + 1);
    points.leftCols(inputs()).diagonal().array() += nudge;
    const MatrixXd found = search.residuals(points, samples);
    jacobian << (found.leftCols(inputs()).colwise() - found.col(inputs())) / nudge,
        pull * MatrixXd::Identity(inputs(), inputs());
    return 0;
  }

  PointSearch& search;
  std::size_t samples;
  VectorXd anchor;
};

void PointSearch::refine(std::size_t samples, int most_steps) {
  constexpr double first_step = 0.1;
  constexpr double least_step = 1e-5;
  // As shares of the loss. Steps on samples cost more, so they are given up sooner.
  constexpr double least_nominal_gain = 5e-4;
  constexpr double least_sampled_gain = 2e-3;
  if (is_over()) return;
  LeastSquares problem(*this, samples);
  Eigen::LevenbergMarquardt solver(problem);
  solver.setExternalScaling(true);
  solver.diag() = VectorXd::Ones(problem.inputs());
  solver.setFactor(first_step);
  solver.setFtol(samples == 0 ? least_nominal_gain : least_sampled_gain);
  solver.setXtol(least_step);
  VectorXd point = attempt_.point;
  solver.minimizeInit(point);
  for (int step = 0;
       step < most_steps && !is_over() && solver.minimizeOneStep(point) == Eigen::LevenbergMarquardtSpace::Running;)
    ++step;
  attempt_.point = folded(point);
  attempt_.loss = residuals(attempt_.point, 0).squaredNorm();
}

}  // namespace

Attempt search(const RobustnessObjective& objective, std::size_t dimensions, std::uint64_t seed,
               std::uint64_t generations, Allowance allowance) {
  PointSearch search(objective, dimensions, allowance);
  search.attempt().loss = search.evolve(EvolutionStrategy(static_cast<Eigen::Index>(dimensions), seed), generations, 0);
  search.refine(0, most_nominal_steps);
  return search.attempt();
}

Attempt fine_tune(const RobustnessObjective& objective, const Attempt& start, double probability, Allowance allowance) {
  PointSearch search(objective, start.point.size(), allowance);
  Attempt& attempt = search.attempt() = {start.point, start.loss, start.share};
  if (objective.residuals(attempt.point, 0, 0).maxCoeff() > far_off) return attempt;
  for (const auto& [samples, steps] : least_squares_stages) {
    if (search.is_over()) break;
    search.refine(samples, steps);
    attempt.share = objective.least_share(attempt.point, judging_samples);
    if (samples >= enough_samples && (attempt.share >= wanted_share(probability) || attempt.share < hopeless_share))
      break;
  }
  return attempt;
}

Attempt fine_tune_noisy(const RobustnessObjective& objective, const Attempt& start, double probability, double step,
                        std::uint64_t seed, Allowance allowance) {
  PointSearch search(objective, start.point.size(), allowance);
  Attempt best{start.point, start.loss, start.share};
  for (const auto& [samples, generations] : noisy_stages) {
    if (search.is_over() || best.share >= wanted_share(probability)) break;
    search.evolve(EvolutionStrategy(best.point, step, seed), generations, samples);
    const double share = objective.least_share(search.attempt().point, judging_samples);
    if (share >= best.share) best = {search.attempt().point, start.loss, share};
    step /= 2;
  }
  best.evaluations = search.attempt().evaluations;
  return best;
}

}  // namespace propsynth::analysis
