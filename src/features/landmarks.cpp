#include "propsynth/features/landmarks.hpp"

#include <algorithm>

namespace propsynth::features {

Landmarks::Landmarks(Curve curve, const Profile& profile, std::span<const Overshoot> overshoots) {
  const auto mark = [&](Landmark landmark, std::size_t step, double direction = 0) {
    const double value = curve[step];
    Point& point = points_[static_cast<std::size_t>(landmark)] = {step, value, {value, value}};
    const bool is_overall = landmark == Landmark::highest || landmark == Landmark::lowest;
    for (const Overshoot& overshoot : overshoots) {
      if ((is_overall || overshoot.step == step) && direction * (overshoot.value - value) > 0)
        point.values.add(overshoot.value);
    }
  };
  const Interval levels = hull(curve);
  mark(Landmark::start, 0);
  mark(Landmark::end, curve.size() - 1);
  mark(Landmark::highest, std::ranges::find(curve, levels.high) - curve.begin(), 1);
  mark(Landmark::lowest, std::ranges::find(curve, levels.low) - curve.begin(), -1);

  const Turns turns = find_turns(curve, profile.prominence * levels.width(), numbered_turns.size() + 1);
  std::size_t n = turns.first_is_peak == profile.first_turn_is_peak ? 0 : 1;
  for (const Landmark turn : numbered_turns) {
    mark(turn, n < turns.at.size() ? turns.at[n] : turns.pending, (n % 2 == 0) == turns.first_is_peak ? 1 : -1);
    ++n;
  }
  points_[static_cast<std::size_t>(Landmark::extreme)] = (*this)[profile.extreme];
}

}  // namespace propsynth::features
