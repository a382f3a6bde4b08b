#pragma once

#include <vector>

#include "pool_monitor.hpp"
#include "synth/templates/skeleton.hpp"

namespace propsynth::synth {

/// The samples whose landmarks lie furthest out on each side of a band.
struct Outliers {
  struct Sample {
    double value;
    std::size_t number;
  };
  /// Outermost first, up to the first that a band cannot leave out. Empty for a band without landmarks.
  std::vector<Sample> low;
  std::vector<Sample> high;
};

/// Says whether a template's bounds pass the statistical test on a pool. A sample counts as a success if it satisfies
/// the formula and each band holds its landmarks: a band that the curve merely passes through is not enough.
class Acceptance {
 public:
  /// `most_failures` is what the test forgives on this many samples. More than that many samples are complete.
  Acceptance(const Template& from, const Pool& pool, std::size_t most_failures);

  [[nodiscard]] const Outliers& outliers(std::size_t band) const { return outliers_[band]; }
  [[nodiscard]] bool accepts(const Bounds& bounds);

 private:
  const Template& template_;
  const Pool& pool_;
  std::size_t most_failures_;
  std::vector<Outliers> outliers_;
  PoolMonitor monitor_;
};

}  // namespace propsynth::synth
