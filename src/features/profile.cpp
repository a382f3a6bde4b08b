#include "propsynth/features/profile.hpp"

#include <algorithm>
#include <cmath>

#include "propsynth/features/landmarks.hpp"
#include "propsynth/sim/traces.hpp"

namespace propsynth::features {
namespace {

/// A reversal by this share of a curve's range is a large turn.
constexpr double large_prominence = 0.3;
/// Turns are counted only this far, since more would not change the shape.
constexpr std::size_t most_turns = 100;
/// The median curve must move by this share of the widest interquartile range.
constexpr double least_share_of_spread = 0.75;
/// The range is at least these shares of the size, so that the bands of a nearly constant curve keep some width.
constexpr double least_moving_range = 0.02;
constexpr double least_steady_range = 0.1;
/// A population that is solver noise is given a range on which a band's margin takes in all of that noise.
constexpr double noise_range_factor = 1e4;
/// Fresh samples are taken to spread further than n recorded ones by the share `scarcity_factor / n`.
constexpr double scarcity_factor = 8.0;

template <typename Measure>
std::vector<double> measure_each(std::span<const Curve> curves, const Measure& measure) {
  std::vector<double> result;
  result.reserve(curves.size());
  for (const Curve curve : curves) result.push_back(static_cast<double>(measure(curve)));
  return result;
}

Turns turns_of(Curve curve, double prominence) {
  return find_turns(curve, prominence * hull(curve).width(), most_turns);
}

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

/// A threshold near the size of some wiggle would count it in some samples and not in others. This takes the
/// threshold on which the curves agree best, and the higher of two that are about as good.
void choose_turns(std::span<const Curve> curves, Profile& profile) {
  constexpr std::array prominences{0.3, 0.15, 0.07, 0.03, 0.01};
  constexpr std::size_t most_compared_turns = 3;
  constexpr double penalty_step = 0.1;         // Each lower threshold must reduce the disagreement by this much.
  constexpr double share_lacking_turns = 0.1;  // A high threshold may miss turns in this share of the curves.
  const std::size_t wanted = std::min<std::size_t>(profile.turns, most_compared_turns);
  Profile trial = profile;
  double least = std::numeric_limits<double>::infinity();
  double penalty = 0;
  for (const double prominence : prominences) {
    penalty += penalty_step;
    if (prominence > least_prominence && count_turns(curves, prominence, share_lacking_turns) < wanted) continue;
    trial.prominence = prominence;
    trial.first_turn_is_peak =
        median(measure_each(curves, [&](Curve curve) { return turns_of(curve, prominence).first_is_peak; })) > 0;
    const double cost = disagreement(curves, trial, wanted) + penalty;
    if (cost >= least) continue;
    least = cost;
    profile.prominence = prominence;
    profile.first_turn_is_peak = trial.first_turn_is_peak;
    if (cost < penalty + penalty_step) break;
  }
}

/// How far nearly all curves get from their start, if in one direction and by similar amounts. The middle curve shows
/// nothing of spikes that come at a different time in each sample.
double common_excursion(std::span<const Curve> curves) {
  // The amounts are similar if the low quantile is over `least_ratio` of the high one.
  constexpr double low_quantile = 0.15;
  constexpr double high_quantile = 0.85;
  constexpr double least_ratio = 0.4;
  double largest = 0;
  for (const auto& excursions : {measure_each(curves, [](Curve curve) { return hull(curve).high - curve.front(); }),
                                 measure_each(curves, [](Curve curve) { return curve.front() - hull(curve).low; })}) {
    const double small = quantile(excursions, low_quantile);
    if (small > least_ratio * quantile(excursions, high_quantile)) largest = std::max(largest, small);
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
void profile_from_mean(std::span<const Curve> curves, Profile& profile) {
  // Curves are noisy if on average they reverse at this share of their points, or this many times.
  constexpr double noisy_reversal_share = 0.1;
  constexpr double noisy_reversals = 8.0;
  // Chance may move the mean by this many standard errors, so a turn or a movement has to be larger.
  constexpr double standard_errors = 4.5;
  // To stand out from the population's spread, the mean also has to move by this many standard deviations.
  constexpr double least_deviations = 1.5;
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
      // A move after a standstill counts too, since that is how a small molecule count fluctuates.
      if (k > 1 && step != 0 && step * (curve[k - 1] - curve[k - 2]) <= 0) ++reversals;
    }
    variance = std::max(variance, squares);
    jitter += steps / static_cast<double>(points - 1);
  }
  if (reversals < std::min(noisy_reversal_share * static_cast<double>(points), noisy_reversals) * count || jitter == 0)
    return;

  const double deviation = std::sqrt(variance);
  const double error = standard_errors * deviation / std::sqrt(count);
  const Interval levels = hull(mean);
  const Turns turns = find_turns(mean, std::max(least_prominence * levels.width(), error), most_turns);
  profile.noise = std::sqrt(jitter);
  profile.moves = levels.width() > std::max(least_deviations * deviation, error);
  profile.turns = turns.at.size();
  profile.large_turns = find_turns(mean, std::max(large_prominence * levels.width(), error), most_turns).at.size();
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
  if (profile.size > 0 && profile.size < noise_factor * negligible) {
    profile.range = profile.size = noise_range_factor * negligible;
    return profile;
  }
  const double typical_size = hull(typical).magnitude();
  const double least_visible = std::max(initial_spread, least_movement * typical_size);
  profile.moves = hull(middle).width() > std::max(least_visible, least_share_of_spread * widest_spread) ||
                  common_excursion(curves) > least_visible;
  profile.range = profile.moves ? std::max(amplitude, least_moving_range * typical_size)
                                : std::max(all.width(), least_steady_range * profile.size);
  profile.turns = count_turns(curves, least_prominence, 0.5);
  profile.large_turns = count_turns(curves, large_prominence, 0.5);
  profile.extreme = choose_extreme(curves, amplitude);
  if (traits.recorded)
    profile.scarcity = scarcity_factor / static_cast<double>(sim::fitting_share(traits.recorded->samples));
  profile.gap = traits.recorded ? traits.recorded->uneven_gap : 0;
  if (traits.may_be_noisy()) profile_from_mean(curves, profile);
  profile.is_irregular = !profile.moves && std::ranges::any_of(curves, [&](Curve curve) {
    return moves_severalfold(hull(curve), profile.size);
  });
  if (profile.range > 0 && profile.noise == 0) choose_turns(curves, profile);
  return profile;
}

}  // namespace propsynth::features
