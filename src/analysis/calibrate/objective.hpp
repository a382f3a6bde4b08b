#pragma once

#include <Eigen/Core>

#include "propsynth/analysis/calibrate.hpp"

namespace propsynth::analysis {

/// How far candidates are from meeting some properties, on one thread. A candidate is a point of the unit cube.
class RobustnessObjective {
 public:
  /// The results say which property is tested where, and to which horizon.
  RobustnessObjective(const sim::Arms& arms, std::span<const Result> results, std::span<const model::Unknown> unknowns);

  /// For each candidate, which is a column, a residual for each conjunct of each formula and each sample. It is by how
  /// much the robustness falls short of `pad`, on the property's own scale. No samples means the unperturbed model.
  Eigen::MatrixXd residuals(const Eigen::MatrixXd& candidates, std::size_t samples, double pad);

  /// The share of the samples that satisfy the property which fewest do.
  double least_share(const Eigen::VectorXd& candidate, std::size_t samples);

 private:
  struct Demand {
    logic::Formula formula;
    std::vector<logic::Formula> conjuncts;
    double scale;  ///< 0 if the formula states no level.
    std::size_t view;
    bool is_timing;  ///< Its robustness says little once it holds, and is costly to find.
  };
  struct Arm {
    smc::Views views;
    std::vector<Demand> demands;
    std::unique_ptr<sim::Trials> trials;
  };

  const sim::Batch& run(Arm& arm, const Eigen::MatrixXd& candidates, std::size_t samples) const;

  std::span<const model::Unknown> unknowns_;
  std::vector<Arm> arms_;
  Eigen::Index conjuncts_ = 0;
};

}  // namespace propsynth::analysis
