#pragma once

#include "jump_model.hpp"

namespace propsynth::sim {

/// Makes propensities that vary in time constant within a window, by raising each to a ceiling. Jumps that are proposed
/// at the ceiling and kept with the chance value / ceiling are exact. Interval arithmetic gives the ceilings, so they
/// miss no pulse however brief.
class Thinning {
 public:
  explicit Thinning(const JumpModel& jumps);

  /// Forgets the last sample, on which the next must not depend.
  void restart() { width_ = 1; }
  /// Starts a window at the present time, and returns its end.
  double open_window(double* registers);

  /// An upper bound on the size of a timed channel's coefficient. It is not finite if the coefficient is not.
  [[nodiscard]] double ceiling(std::size_t channel) const { return ceilings_[channel]; }
  /// The coefficient at present as a share of its ceiling, with its sign.
  [[nodiscard]] double share(std::size_t channel, double* registers) const;

 private:
  [[nodiscard]] bool fit_ceilings(Interval window, double* registers);

  const JumpModel& jumps_;
  std::vector<double> ceilings_;  ///< By channel.
  std::vector<Interval> scratch_;
  double width_ = 1;
};

}  // namespace propsynth::sim
