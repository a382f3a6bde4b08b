#pragma once

#include <Eigen/Core>

#include <optional>

#include "baseline.hpp"

namespace propsynth::analysis {

/// The weighted sums of some states that no reaction or rate rule changes.
class ConservedTotals {
 public:
  ConservedTotals(const Baseline& baseline, std::span<const std::size_t> states);

  [[nodiscard]] bool involve(std::size_t state) const {
    return !weights_.row(static_cast<Eigen::Index>(state)).isZero();
  }

  /// The positive values nearest to a guess, in relative entropy, that have the model's totals. The guess must be
  /// positive where they are involved.
  [[nodiscard]] std::optional<Eigen::VectorXd> project(const Eigen::VectorXd& guess) const;

 private:
  Eigen::MatrixXd weights_;  ///< A column for each total.
  Eigen::VectorXd totals_;
};

}  // namespace propsynth::analysis
