#include "time_switches.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace propsynth::sim {
namespace {

/// A span this short, as a share of the time, is judged by its ends.
constexpr double resolution = 1e-9;
constexpr double resolution_at_start = 1e-100;
/// A search that has found nothing in this many spans is taken up again from where it got to.
constexpr int most_spans = 400;

double just_after(double time) { return time * (1 + resolution) + resolution_at_start; }

}  // namespace

TimeSwitches::TimeSwitches(const JumpModel& jumps)
    : jumps_(jumps),
      times_(jumps.time_switches.size()),
      scratch_(jumps.time_switches.empty() ? 0 : jumps.scalars.end()) {}

double TimeSwitches::next(double* registers, bool anew) {
  double first = HUGE_VAL;
  for (std::size_t i = 0; i < times_.size(); ++i) {
    const JumpModel::TimeSwitch& time_switch = jumps_.time_switches[i];
    if (anew || time_switch.reads_counts)
      times_[i] = time_switch.is_linear ? solve(time_switch, registers) : search(time_switch, registers);
    first = std::min(first, times_[i]);
  }
  return first;
}

double TimeSwitches::value_at(const JumpModel::TimeSwitch& time_switch, double moment, double* registers) const {
  const double now = std::exchange(registers[slot::time], moment);
  const double value = jumps_.scalars(time_switch.value, registers);
  registers[slot::time] = now;
  return value;
}

/// Bisects for the first double at which the switch has flipped, so that `time >= 10` flips at exactly 10.
double TimeSwitches::first_flipped(const JumpModel::TimeSwitch& time_switch, Interval span, double* registers) const {
  const double mode = jumps_.scalars(time_switch.value, registers);
  auto [before, after] = span;
  if (!std::isfinite(after) || value_at(time_switch, after, registers) == mode) return HUGE_VAL;
  for (double middle = 0; middle = before + (after - before) / 2, before < middle && middle < after;)
    (value_at(time_switch, middle, registers) == mode ? before : after) = middle;
  return after;
}

double TimeSwitches::solve(const JumpModel::TimeSwitch& time_switch, double* registers) const {
  const double now = registers[slot::time];
  const double slope = jumps_.scalars(time_switch.slope, registers);
  const double target =
      time_switch.is_rounding ? jumps_.scalars(time_switch.value, registers) + (slope > 0 ? 1 : 0) : 0;
  const double root = now + (target - jumps_.scalars(time_switch.moving, registers)) / slope;
  return first_flipped(time_switch, {now, just_after(std::max(root, now))}, registers);
}

/// Passes over spans in which interval arithmetic shows that the switch cannot flip, and halves the others.
double TimeSwitches::search(const JumpModel::TimeSwitch& time_switch, double* registers) {
  double from = registers[slot::time];
  double width = from > 0 ? from : 1;
  for (int spans = 0; spans < most_spans && std::isfinite(from + width); ++spans) {
    const Interval span{from, std::max(from + width, just_after(from))};
    const bool is_steady = jumps_.scalars.enclose(time_switch.value, registers, slot::time, span, scratch_).is_point();
    if (!is_steady && span.high > just_after(from)) {
      width /= 2;
      // A halving is not counted, since halvings end by themselves and stopping here might leave time where it was.
      --spans;
      continue;
    }
    // Events compute with other elementary functions, which agree about the flip only a little later.
    if (const double flip = is_steady ? HUGE_VAL : first_flipped(time_switch, span, registers); flip < HUGE_VAL)
      return just_after(flip);
    width = 2 * (span.high - from);
    from = span.high;
  }
  return std::isfinite(from + width) ? from : HUGE_VAL;
}

}  // namespace propsynth::sim
