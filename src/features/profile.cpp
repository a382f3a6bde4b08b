#include "propsynth/features/profile.hpp"

#include <algorithm>
#include <cmath>

#include "propsynth/features/landmarks.hpp"
#include "propsynth/sim/traces.hpp"

namespace propsynth::features {
namespace {

constexpr double least_prominence = 0.05;
constexpr double large_prominence = 0.3;
constexpr double least_movement = 1e-3;  // Of the size: ten times the solver's error.

template <typename Measure>
std::vector<double> measure_each(std::span<const Curve> curves, const Measure& measure) {
  std::vector<double> result;
  result.reserve(curves.size());
  for (const Curve curve : curves) result.push_back(static_cast<double>(measure(curve)));
  return result;
}

Turns turns_of(Curve curve, double prominence) { return find_turns(curve, prominence * hull(curve).width(), 100); }

std::size_t count_turns(std::span<const Curve> curves, double prominence, double share) {
  const auto count = [&](Curve curve) { return turns_of(curve, prominence).at.size(); };
  return static_cast<std::size_t>(quantile(measure_each(curves, count), share));
}

/// How far the numbered turns differ between the curves, in time and in level.
double disagreement(std::span<const Curve> curves, const Profile& profile, std::size_t turns) {
  std::array<Interval, numbered_turns.size()> steps;
  std::array<Interval, numbered_turns.size()> values;
  for (const Curve curve : curves) {
    const Landmarks landmarks(curve, profile);
    for (std::size_t n = 0; n < turns; ++n) {
      steps[n].add(static_cast<double>(landmarks[numbered_turns[n]].step));
      values[n].add(landmarks[numbered_turns[n]].value);
    }
  }
  double sum = 0;
  for (std::size_t n = 0; n < turns; ++n) {
    sum += steps[n].width() / static_cast<double>(curves[0].size()) + values[n].width() / profile.range;
  }
  return sum;
}

/// A threshold near the size of some wiggle would count it in some samples and not in others. So take the one on
/// which the curves agree best, and a higher one where there is little in it.
void choose_turns(std::span<const Curve> curves, Profile& profile) {
  const std::size_t wanted = std::min<std::size_t>(profile.turns, 3);
  Profile trial = profile;
  double least = std::numeric_limits<double>::infinity();
  double handicap = 0;
  for (const double prominence : {0.3, 0.15, 0.07, 0.03, 0.01}) {
    handicap += 0.1;
    if (prominence > least_prominence && count_turns(curves, prominence, 0.1) < wanted) continue;
    trial.prominence = prominence;
    trial.first_turn_is_peak =
        median(measure_each(curves, [&](Curve curve) { return turns_of(curve, prominence).first_is_peak; })) > 0;
    const double cost = disagreement(curves, trial, wanted) + handicap;
    if (cost >= least) continue;
    least = cost;
    profile.prominence = prominence;
    profile.first_turn_is_peak = trial.first_turn_is_peak;
    if (cost < handicap + 0.1) break;
  }
}

/// How far nearly all curves get from their start, if in one direction and by similar amounts. The middle curve shows
/// nothing of spikes that come at a different time in each sample.
double common_excursion(std::span<const Curve> curves) {
  double largest = 0;
  for (const auto& excursions : {measure_each(curves, [](Curve curve) { return hull(curve).high - curve.front(); }),
                                 measure_each(curves, [](Curve curve) { return curve.front() - hull(curve).low; })}) {
    const double small = quantile(excursions, 0.15);
    if (small > 0.4 * quantile(excursions, 0.85)) largest = std::max(largest, small);
  }
  return largest;
}

Landmark choose_extreme(std::span<const Curve> curves, double range) {
  const double peak = median(
      measure_each(curves, [](Curve curve) { return hull(curve).high - std::max(curve.front(), curve.back()); }));
  const double dip =
      median(measure_each(curves, [](Curve curve) { return std::min(curve.front(), curve.back()) - hull(curve).low; }));
  if (std::max(peak, dip) < least_prominence * range) return Landmark::turn1;
  return peak >= dip ? Landmark::highest : Landmark::lowest;
}

/// Noise makes turns and movement of its own, so those are read off the mean curve, against its standard error.
void see_through_noise(std::span<const Curve> curves, Profile& profile) {
  const std::size_t points = curves[0].size();
  const auto count = static_cast<double>(curves.size());
  std::vector<double> mean(points);
  for (const Curve curve : curves)
    std::ranges::transform(mean, curve, mean.begin(), [&](double sum, double x) { return sum + x / count; });
  double variance = 0;
  double jitter = 0;
  double reversals = 0;
  for (std::size_t k = 1; k < points; ++k) {
    double squares = 0;
    double steps = 0;
    for (const Curve curve : curves) {
      const double step = curve[k] - curve[k - 1];
      squares += std::pow(curve[k] - mean[k], 2) / count;
      steps += std::pow(step - (mean[k] - mean[k - 1]), 2) / count;
      // A count also shows itself by standing still between steps.
      if (k > 1 && step != 0 && step * (curve[k - 1] - curve[k - 2]) <= 0) ++reversals;
    }
    variance = std::max(variance, squares);
    jitter += steps / static_cast<double>(points - 1);
  }
  if (reversals < std::min(0.1 * static_cast<double>(points), 8.0) * count || jitter == 0) return;

  const double deviation = std::sqrt(variance);
  const double error = 4.5 * deviation / std::sqrt(count);
  const Interval levels = hull(mean);
  const Turns turns = find_turns(mean, std::max(least_prominence * levels.width(), error), 100);
  profile.noise = std::sqrt(jitter);
  profile.moves = levels.width() > std::max(1.5 * deviation, error);
  profile.turns = turns.at.size();
  profile.large_turns = find_turns(mean, std::max(large_prominence * levels.width(), error), 100).at.size();
  profile.first_turn_is_peak = turns.first_is_peak;
  profile.prominence = large_prominence;
  profile.extreme = choose_extreme(std::vector<Curve>{mean}, levels.width());
}

}  // namespace

Profile make_profile(std::span<const Curve> curves, const sim::EngineTraits& traits) {
  const double negligible = traits.negligible;
  std::vector<double> middle;
  std::vector<Interval> envelope;
  double widest_spread = 0;
  Interval all;
  for (std::size_t k = 0; k < curves[0].size(); ++k) {
    std::vector<double> values = measure_each(curves, [&](Curve curve) { return curve[k]; });
    std::ranges::sort(values);
    const std::size_t quarter = values.size() / 4;
    middle.push_back(values[values.size() / 2]);
    widest_spread = std::max(widest_spread, values[values.size() - 1 - quarter] - values[quarter]);
    all.add(envelope.emplace_back(Interval{values.front(), values.back()}));
  }
  const std::vector<double> distances = measure_each(curves, [&](Curve curve) {
    double sum = 0;
    for (std::size_t k = 0; k < curve.size(); ++k) sum += std::abs(curve[k] - middle[k]);
    return sum;
  });
  const Curve typical = curves[std::ranges::min_element(distances) - distances.begin()];
  const double initial_spread = hull(measure_each(curves, [](Curve curve) { return curve.front(); })).width();
  const double amplitude = median(measure_each(curves, [](Curve curve) { return hull(curve).width(); }));

  Profile profile{.typical = {typical.begin(), typical.end()},
                  .middle = middle,
                  .envelope = std::move(envelope),
                  .size = all.magnitude()};
  if (profile.size > 0 && profile.size < 10 * negligible) {
    // On this range, a band's margin takes in all the noise.
    profile.range = profile.size = 1e4 * negligible;
    return profile;
  }
  const double typical_size = hull(typical).magnitude();
  const double blur = std::max(initial_spread, least_movement * typical_size);
  profile.moves = hull(middle).width() > std::max(blur, 0.75 * widest_spread) || common_excursion(curves) > blur;
  profile.range = profile.moves ? std::max(amplitude, 0.02 * typical_size) : std::max(all.width(), 0.1 * profile.size);
  profile.turns = count_turns(curves, least_prominence, 0.5);
  profile.large_turns = count_turns(curves, large_prominence, 0.5);
  profile.extreme = choose_extreme(curves, amplitude);
  if (traits.samples) profile.scarcity = 8.0 / static_cast<double>(sim::fitting_share(*traits.samples));
  profile.gap = traits.uneven_gap;
  if (traits.may_be_noisy) see_through_noise(curves, profile);
  profile.is_irregular = !profile.moves && std::ranges::any_of(curves, [&](Curve curve) {
    return moves_severalfold(hull(curve), profile.size);
  });
  if (profile.range > 0 && profile.noise == 0) choose_turns(curves, profile);
  return profile;
}

}  // namespace propsynth::features
