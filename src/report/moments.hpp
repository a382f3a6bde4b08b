#pragma once

#include <cstddef>
#include <vector>

#include "propsynth/model/trajectories.hpp"

namespace propsynth::report {

/// The mean and spread over samples of each cell: a column at a point, numbered as within one sample.
class Moments {
 public:
  explicit Moments(std::size_t cells) : means_(cells), squares_(cells) {}
  explicit Moments(const model::Trajectories& batch);

  /// By the pairwise update of Chan, Golub and LeVeque.
  void merge(const Moments& other);

  [[nodiscard]] double mean(std::size_t cell) const { return means_[cell]; }
  [[nodiscard]] double standard_deviation(std::size_t cell) const;

 private:
  double count_ = 0;
  std::vector<double> means_;
  std::vector<double> squares_;  ///< Sums of squared distances from the means.
};

}  // namespace propsynth::report
