#pragma once

#include <Eigen/Core>

#include "propsynth/analysis/calibrate.hpp"

namespace propsynth::analysis {

/// How far candidates are from meeting some properties. A candidate is a point of the unit cube. Safe on any thread.
class RobustnessObjective {
 public:
  /// The results say which property is tested where, and to which horizon. The arms must outlive it.
  RobustnessObjective(const sim::Arms& arms, std::span<const Result> results, std::span<const model::Unknown> unknowns);

  /// For each candidate, which is a column, a residual for each conjunct of each formula and each sample. It is by how
  /// much the robustness falls short of `pad`, on the property's own scale. No samples means the unperturbed model.
  [[nodiscard]] Eigen::MatrixXd residuals(const Eigen::MatrixXd& candidates, std::size_t samples, double pad) const;

  /// The share of the samples that satisfy the property which fewest do.
  [[nodiscard]] double least_share(const Eigen::VectorXd& candidate, std::size_t samples) const;

  /// Whether a candidate's first sample gets to the end within the work that a search allows.
  [[nodiscard]] bool can_sample(const Eigen::VectorXd& candidate) const;

 private:
  /// What a conjunct's robustness is divided by.
  struct Scale {
    double level = 0;             ///< The largest that its formula states.
    std::size_t measurement = 0;  ///< If there is none: that of the size of its curves.
    /// Only if its robustness is known on both sides, since a pad would otherwise make the residual jump at zero.
    bool is_padded = false;
  };
  struct Arm {
    std::vector<Scale> scales;  ///< By conjunct.
    std::unique_ptr<smc::Evaluator> conjuncts;
    std::unique_ptr<smc::Evaluator> formulas;
  };

  [[nodiscard]] smc::Evaluations evaluate(const smc::Evaluator& evaluator, const Eigen::MatrixXd& candidates,
                                          std::size_t samples) const;

  std::span<const model::Unknown> unknowns_;
  std::vector<Arm> arms_;
  Eigen::Index conjuncts_ = 0;
};

}  // namespace propsynth::analysis
