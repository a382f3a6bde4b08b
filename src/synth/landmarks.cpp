#include "landmarks.hpp"

#include <algorithm>

namespace propsynth::synth {

Landmarks::Landmarks(Curve curve, const Profile& profile) {
  const auto mark = [&](Landmark landmark, std::size_t step) {
    points_[static_cast<std::size_t>(landmark)] = {.step = step, .value = curve[step]};
  };
  const Interval levels = hull(curve);
  mark(Landmark::start, 0);
  mark(Landmark::end, curve.size() - 1);
  mark(Landmark::highest, std::ranges::find(curve, levels.high) - curve.begin());
  mark(Landmark::lowest, std::ranges::find(curve, levels.low) - curve.begin());

  const Turns turns = find_turns(curve, profile.prominence * levels.width(), numbered_turns.size() + 1);
  std::size_t n = turns.first_is_peak == profile.first_turn_is_peak ? 0 : 1;
  for (const Landmark turn : numbered_turns) {
    mark(turn, n < turns.at.size() ? turns.at[n] : turns.pending);
    ++n;
  }
  mark(Landmark::extreme, (*this)[profile.extreme].step);
}

}  // namespace propsynth::synth
