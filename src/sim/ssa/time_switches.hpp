#pragma once

#include "jump_model.hpp"

namespace propsynth::sim {

/// Finds when the switches in time of a jump process flip.
class TimeSwitches {
 public:
  explicit TimeSwitches(const JumpModel& jumps);

  /// No switch flips before the result, unless a jump comes first. After a jump alone, `anew` need not be set.
  double next(double* registers, bool anew);

 private:
  [[nodiscard]] double value_at(const JumpModel::TimeSwitch& time_switch, double moment, double* registers) const;
  [[nodiscard]] double first_flipped(const JumpModel::TimeSwitch& time_switch, Interval span, double* registers) const;
  [[nodiscard]] double solve(const JumpModel::TimeSwitch& time_switch, double* registers) const;
  [[nodiscard]] double search(const JumpModel::TimeSwitch& time_switch, double* registers);

  const JumpModel& jumps_;
  std::vector<double> times_;
  std::vector<Interval> scratch_;
};

}  // namespace propsynth::sim
