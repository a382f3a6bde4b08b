#pragma once

#include "objective.hpp"

#include <cstdint>

namespace propsynth::analysis {

struct Attempt {
  Eigen::VectorXd point;
  double loss = HUGE_VAL;  ///< Of the unperturbed model.
  double share = 0;        ///< `RobustnessObjective::least_share`
  std::uint64_t evaluations = 0;
};

struct Allowance {
  std::uint64_t evaluations;
  const std::function<bool()>& must_stop;
};

/// The share of the search's samples that must satisfy every property, for a check to accept them promptly.
constexpr double wanted_share(double probability) { return 1 - 0.5 * (1 - probability); }
inline constexpr std::size_t judging_samples = 128;

/// One start, on the unperturbed model: an evolution strategy, and then least squares. It has no share yet.
Attempt search(const RobustnessObjective& objective, std::size_t dimensions, std::uint64_t seed,
               std::uint64_t generations, Allowance allowance);

/// Goes on with least squares, on more and more samples. Counts only its own evaluations.
Attempt fine_tune(const RobustnessObjective& objective, const Attempt& start, double probability, Allowance allowance);

/// The same where residuals have no derivatives: by evolution around the start, with about this step at first.
Attempt fine_tune_noisy(const RobustnessObjective& objective, const Attempt& start, double probability, double step,
                        std::uint64_t seed, Allowance allowance);

}  // namespace propsynth::analysis
