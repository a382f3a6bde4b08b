#include "propsynth/features/curve.hpp"

#include <cmath>

namespace propsynth::features {

Interval hull(Curve curve) {
  Interval result;
  for (const double value : curve) result.add(value);
  return result;
}

std::size_t finite_length(Curve curve) {
  return std::ranges::find_if(curve, [](double value) { return !std::isfinite(value); }) - curve.begin();
}

double quantile(std::vector<double> values, double share) {
  const auto nth = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, nth);
  return *nth;
}

bool survives_thinning(Curve curve, std::size_t stride) {
  // As shares of the range, these bound the jump between two kept points and the movement hidden between them.
  constexpr double largest_jump = 0.5;
  constexpr double largest_hidden_move = 0.002;
  const double range = hull(curve).width();
  for (std::size_t k = 0; k + stride < curve.size(); k += stride) {
    const double step = std::abs(curve[k + stride] - curve[k]);
    if (step > largest_jump * range || hull(curve.subspan(k, stride + 1)).width() > step + largest_hidden_move * range)
      return false;
  }
  return true;
}

std::vector<double> thinned(Curve curve, std::size_t stride) {
  std::vector<double> result;
  for (std::size_t k = 0; k < curve.size(); k += stride) result.push_back(curve[k]);
  return result;
}

Turns find_turns(Curve curve, double prominence, std::size_t most) {
  Turns turns;
  std::size_t k = 0;
  for (Interval seen; k < curve.size(); ++k) {
    seen.add(curve[k]);
    if (seen.width() > prominence) break;
  }
  if (k == curve.size()) return turns;

  turns.first_is_peak = curve[k] > curve[0];
  turns.pending = k;
  double sign = turns.first_is_peak ? 1 : -1;
  for (double furthest = curve[k]; k < curve.size() && turns.at.size() < most; ++k) {
    const double progress = sign * (curve[k] - furthest);
    if (progress <= 0 && progress >= -prominence) continue;
    if (progress < 0) {
      turns.at.push_back(turns.pending);
      sign = -sign;
    }
    turns.pending = k;
    furthest = curve[k];
  }
  return turns;
}

}  // namespace propsynth::features
