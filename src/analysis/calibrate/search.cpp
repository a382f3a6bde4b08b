#include "search.hpp"

#include <nlopt.h>

#include <random>
#include <unsupported/Eigen/LevenbergMarquardt>

namespace propsynth::analysis {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

// The unperturbed model should lie well inside each band, since the population has to fit around it.
constexpr double nominal_pad = 0.02;
constexpr double sample_pad = 0.01;

/// Maps any point into the unit cube, by mirroring at its faces.
MatrixXd folded(const MatrixXd& points) {
  return points.unaryExpr([](double x) { return std::abs(x - 2 * std::round(x / 2)); });
}

class Search {
 public:
  Search(RobustnessObjective& objective, std::size_t dimensions, Allowance allowance)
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

  /// The stochastic-ranking evolution strategy of Runarsson and Yao (2005).
  void evolve(std::uint64_t seed, std::uint64_t generations) {
    const auto dimensions = static_cast<unsigned>(attempt_.point.size());
    const unsigned population = 4 * (dimensions + 3);
    const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> optimiser(nlopt_create(NLOPT_GN_ISRES, dimensions),
                                                                           nlopt_destroy);
    optimiser_ = optimiser.get();
    nlopt_srand(seed);  // Its generator belongs to the thread.
    nlopt_set_lower_bounds1(optimiser_, 0);
    nlopt_set_upper_bounds1(optimiser_, 1);
    nlopt_set_population(optimiser_, population);
    nlopt_set_maxeval(optimiser_, static_cast<int>(population * generations));
    nlopt_set_stopval(optimiser_, 1e-12);
    const auto objective = [](unsigned size, const double* point, double* /*gradient*/, void* self) {
      return static_cast<Search*>(self)->score(Eigen::Map<const VectorXd>(point, size));
    };
    nlopt_set_min_objective(optimiser_, objective, this);
    std::mt19937_64 random(seed);
    VectorXd start = attempt_.point.unaryExpr([&](double) { return static_cast<double>(random() >> 11U) * 0x1p-53; });
    double loss = 0;
    nlopt_optimize(optimiser_, start.data(), &loss);
  }

  void refine(std::size_t samples, int most_steps);

 private:
  double score(const VectorXd& point) {
    const double loss = residuals(point, 0).squaredNorm();
    if (loss < attempt_.loss) {
      attempt_.point = point;
      attempt_.loss = loss;
    }
    if (is_over()) nlopt_force_stop(optimiser_);
    return loss;
  }

  RobustnessObjective& objective_;
  Allowance allowance_;
  Attempt attempt_;
  nlopt_opt optimiser_ = nullptr;
};

/// The residuals, and a faint pull to the starting point, which keeps still what no property tells anything about.
struct LeastSquares : Eigen::DenseFunctor<double> {
  static constexpr double pull = 0.02;
  static constexpr double nudge = 1e-3;

  LeastSquares(Search& owner, std::size_t sample_count)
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

  /// All the neighbours share one run, across its lanes.
  int df(const VectorXd& point, MatrixXd& jacobian) const {
    MatrixXd points = point.replicate(1, inputs() + 1);
    points.leftCols(inputs()).diagonal().array() += nudge;
    const MatrixXd found = search.residuals(points, samples);
    jacobian << (found.leftCols(inputs()).colwise() - found.col(inputs())) / nudge,
        pull * MatrixXd::Identity(inputs(), inputs());
    return 0;
  }

  Search& search;
  std::size_t samples;
  VectorXd anchor;
};

void Search::refine(std::size_t samples, int most_steps) {
  if (is_over()) return;
  LeastSquares problem(*this, samples);
  Eigen::LevenbergMarquardt solver(problem);
  solver.setExternalScaling(true);
  solver.diag() = VectorXd::Ones(problem.inputs());
  solver.setFactor(0.1);
  solver.setFtol(samples == 0 ? 5e-4 : 2e-3);
  solver.setXtol(1e-5);
  VectorXd point = attempt_.point;
  solver.minimizeInit(point);
  for (int step = 0;
       step < most_steps && !is_over() && solver.minimizeOneStep(point) == Eigen::LevenbergMarquardtSpace::Running;)
    ++step;
  attempt_.point = folded(point);
  attempt_.loss = residuals(attempt_.point, 0).squaredNorm();
}

}  // namespace

Attempt search(RobustnessObjective& objective, std::size_t dimensions, std::uint64_t seed, std::uint64_t generations,
               Allowance allowance) {
  Search search(objective, dimensions, allowance);
  search.evolve(seed, generations);
  search.refine(0, 60);
  if (!allowance.must_stop()) search.attempt().share = objective.least_share(search.attempt().point, judging_samples);
  return search.attempt();
}

Attempt fine_tune(RobustnessObjective& objective, const Attempt& start, double probability, Allowance allowance) {
  Search search(objective, start.point.size(), allowance);
  Attempt& attempt = search.attempt() = {start.point, start.loss, start.share};
  // More samples cannot mend a candidate that is far off.
  if (objective.residuals(attempt.point, 0, 0).maxCoeff() > 1) return attempt;
  for (const auto& [samples, steps] : {std::pair(8, 15), {32, 8}, {128, 4}}) {
    if (search.is_over()) break;
    search.refine(samples, steps);
    attempt.share = objective.least_share(attempt.point, judging_samples);
    // One that passes after few samples may still be off the centre of the bands.
    if (samples >= 32 && (attempt.share >= wanted_share(probability) || attempt.share < 0.5)) break;
  }
  return attempt;
}

}  // namespace propsynth::analysis
