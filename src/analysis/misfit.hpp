#pragma once

#include <Eigen/Core>

#include "propsynth/analysis/calibrate.hpp"
#include "propsynth/logic/monitor.hpp"

namespace propsynth::analysis {

/// How far candidates are from meeting some properties, on one thread. A candidate is a point of the unit cube.
class Misfit {
 public:
  /// Whether a fine grid may be cut to every few points, which is quicker.
  enum class Grids : std::uint8_t { thinned, whole };

  /// The results say which property is tested where, and on which grid.
  Misfit(const sim::Arms& arms, std::span<const Result> results, std::span<const model::Unknown> unknowns,
         Grids detail);

  /// For each candidate, which is a column, a residual for each conjunct of each formula and each sample. It is by how
  /// much the robustness falls short of `pad`, on the property's own scale. No samples means the unperturbed model.
  Eigen::MatrixXd residuals(const Eigen::MatrixXd& candidates, std::size_t samples, double pad);

  /// The share of the samples that satisfy the property which fewest do.
  double least_share(const Eigen::VectorXd& candidate, std::size_t samples);

  /// Whether any grid was cut.
  [[nodiscard]] bool is_thinned() const { return is_thinned_; }

 private:
  struct Demand {
    std::vector<logic::Formula> conjuncts;
    double scale;  ///< 0 if the formula states no level.
    std::size_t view;
    logic::Monitor monitor;
    bool is_nested;
    std::map<std::string, std::size_t> columns;  ///< In the view.
  };
  struct Arm {
    std::vector<sim::View> views;
    std::vector<Demand> demands;
    std::unique_ptr<sim::Trials> trials;
  };

  const sim::Batch& run(Arm& arm, const Eigen::MatrixXd& candidates, std::size_t samples) const;

  std::span<const model::Unknown> unknowns_;
  std::vector<Arm> arms_;
  Eigen::Index conjuncts_ = 0;
  bool is_thinned_ = false;
};

}  // namespace propsynth::analysis
