#include "thinning.hpp"

#include <algorithm>
#include <cmath>

namespace propsynth::sim {
namespace {

/// A window may waste this many proposals of a channel, which cost about as much as another window.
constexpr double most_waste = 4;
/// A window is at least this share of the time. Only a pole or a gap in a rate's domain takes it down that far.
constexpr double narrowest = 1e-13;
constexpr double narrowest_at_start = 1e-30;
/// Windows double while they fit, and must stay finite.
constexpr double widest = 1e100;

}  // namespace

Thinning::Thinning(const JumpModel& jumps)
    : jumps_(jumps), ceilings_(jumps.channels.size()), scratch_(jumps.timed.empty() ? 0 : jumps.scalars.end()) {}

/// Sets the ceilings for a window, and tells whether they waste few enough proposals to be used.
bool Thinning::fit_ceilings(Interval window, double* registers) {
  return std::ranges::all_of(jumps_.timed, [&](std::size_t i) {
    const JumpModel::Channel& channel = jumps_.channels[i];
    const Interval size = enclose(
        expr::Op::abs, jumps_.scalars.enclose(channel.coefficient, registers, slot::time, window, scratch_), {}, {});
    ceilings_[i] = size.high;
    const double waste = (size.high - size.low) * (window.high - window.low);
    const double molecules =
        std::abs(jumps_.scalars(channel.first, registers) * (registers[channel.second] - channel.offset));
    // An idle channel wastes nothing now, but its reactants may come while the window is open.
    return std::isfinite(waste) && !(waste * molecules > most_waste) &&
           (waste <= most_waste || size.high <= 2 * size.low);
  });
}

double Thinning::open_window(double* registers) {
  const double now = registers[slot::time];
  const double least = std::max(narrowest * now, narrowest_at_start);
  for (width_ = std::min(2 * width_, widest); width_ > least; width_ /= 2) {
    if (fit_ceilings({now, now + width_}, registers)) return now + width_;
  }
  width_ = least;
  for (const std::size_t i : jumps_.timed)
    ceilings_[i] = std::abs(jumps_.scalars(jumps_.channels[i].coefficient, registers));
  return now + width_;
}

double Thinning::share(std::size_t channel, double* registers) const {
  const double value = jumps_.scalars(jumps_.channels[channel].coefficient, registers);
  return value == 0 ? 0 : value / ceilings_[channel];
}

}  // namespace propsynth::sim
