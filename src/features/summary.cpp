#include <tbb/parallel_for.h>

#include <cmath>

#include "propsynth/features/sampling.hpp"
#include "propsynth/features/summarize.hpp"

namespace propsynth::features {
namespace {

/// A period needs two peaks and two troughs.
constexpr std::size_t least_oscillation_turns = 4;

/// When the curve is half of the way to its furthest point, in fractional steps.
double half_way(Curve curve, Interval levels) {
  const double furthest = levels.high - curve[0] >= curve[0] - levels.low ? levels.high : levels.low;
  const auto progress = [&](std::size_t k) { return (curve[k] - curve[0]) / (furthest - curve[0]); };
  std::size_t k = 1;
  while (progress(k) < 0.5) ++k;
  return static_cast<double>(k) - (progress(k) - 0.5) / (progress(k) - progress(k - 1));
}

CurveFeatures features_of(const Observed& sample, double start, double spacing) {
  const Curve curve = sample.values;
  const Interval levels = hull(curve);
  CurveFeatures features{.initial = curve.front(), .final = curve.back(), .highest = levels.high, .lowest = levels.low};
  if (levels.width() <= least_movement * levels.magnitude()) return features;
  features.half_time = sample.half_time.value_or(start + half_way(curve, levels) * spacing);

  const std::vector<std::size_t> turns = find_turns(curve, least_prominence * levels.width(), curve.size()).at;
  if (turns.size() >= least_oscillation_turns &&
      curve.size() - turns.back() < 2 * (turns.back() - turns[turns.size() - 3])) {
    const std::size_t cycles = (turns.size() - 2) / 2;
    features.period = static_cast<double>(turns.back() - turns[turns.size() - 1 - 2 * cycles]) * spacing /
                      static_cast<double>(cycles);
    features.amplitude = std::abs(curve[turns.back()] - curve[turns[turns.size() - 2]]);
  } else if (levels.high - std::max(curve.front(), curve.back()) > least_prominence * levels.width()) {
    features.peak_time = sample.peak_time.value_or(
        start + static_cast<double>(std::ranges::find(curve, levels.high) - curve.begin()) * spacing);
  }
  return features;
}

/// The median of a feature, which is missing unless most samples have it.
template <typename Value>
std::optional<double> median_of(const std::vector<CurveFeatures>& all, Value CurveFeatures::*feature) {
  std::vector<double> values;
  for (const CurveFeatures& features : all) {
    if (const std::optional<double> value = features.*feature) values.push_back(*value);
  }
  return 2 * values.size() > all.size() ? std::optional(median(std::move(values))) : std::nullopt;
}

}  // namespace

std::vector<Curve> curves_of(std::span<const Observed> samples) {
  std::vector<Curve> curves;
  for (const Observed& sample : samples) curves.emplace_back(sample.values);
  return curves;
}

std::size_t points_without_value(std::span<const Observed> samples) {
  std::size_t count = 0;
  for (const Curve curve : curves_of(samples)) {
    const std::size_t first = std::ranges::find_if(curve, [](double x) { return std::isfinite(x); }) - curve.begin();
    // Too little would be left of a curve that starts any later.
    constexpr std::size_t latest_start_tenths = 9;
    if (first < curve.size() * latest_start_tenths / 10) count = std::max(count, first);
  }
  return count;
}

void drop_first(std::vector<Observed>& samples, std::size_t count) {
  for (auto& [values, overshoots, half_time, peak_time] : samples) {
    values.erase(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(count));
    std::erase_if(overshoots, [&](const Overshoot& overshoot) { return overshoot.step < count; });
    for (Overshoot& overshoot : overshoots) overshoot.step -= count;
  }
}

EnsembleSummary summarize(const Probe& probe, std::vector<Observed> samples, const sim::EngineTraits& traits) {
  for (Observed& sample : samples) sample.show_extremes();
  const std::vector<Curve> curves = curves_of(samples);
  const Profile profile = make_profile(curves, traits);
  EnsembleSummary summary{.species = probe.column,
                          .grid = probe.grid,
                          .curve = profile.typical,
                          .moves = profile.moves || profile.is_irregular,
                          .median = profile.middle};
  for (const Interval& spread : profile.envelope) {
    summary.low.push_back(spread.low);
    summary.high.push_back(spread.high);
  }
  const double spacing = (probe.grid.time - probe.start) / static_cast<double>(curves[0].size() - 1);
  // A picture begins at time 0, and shows the first value that there is until then.
  for (std::vector<double>* line : {&summary.curve, &summary.median, &summary.low, &summary.high})
    line->insert(line->begin(), std::lround(probe.start / spacing), double{line->front()});
  std::vector<CurveFeatures> all;
  for (const Observed& sample : samples) all.push_back(features_of(sample, probe.start, spacing));
  for (const auto level :
       {&CurveFeatures::initial, &CurveFeatures::final, &CurveFeatures::highest, &CurveFeatures::lowest})
    summary.features.*level = median_of(all, level).value_or(0);
  for (const auto feature :
       {&CurveFeatures::peak_time, &CurveFeatures::half_time, &CurveFeatures::period, &CurveFeatures::amplitude})
    summary.features.*feature = profile.moves ? median_of(all, feature) : std::nullopt;
  return summary;
}

std::vector<EnsembleSummary> survey(const sim::Engine& engine, std::span<const Probe> probes) {
  const sim::EngineTraits& traits = engine.traits();
  std::vector<Probe> whole(probes.begin(), probes.end());
  for (Probe& probe : whole) probe.is_whole = !traits.may_be_noisy();
  std::vector samples(probes.size(), std::vector<Observed>(pilot_samples));
  observe(engine, sim::Purpose::pilot, pilot_samples, whole,
          [&](std::size_t probe, std::size_t sample, Observed seen) { samples[probe][sample] = std::move(seen); });
  std::vector<EnsembleSummary> summaries(probes.size());
  tbb::parallel_for(std::size_t{0}, probes.size(), [&](std::size_t i) {
    const std::size_t missing = points_without_value(samples[i]);
    drop_first(samples[i], missing);
    std::erase_if(samples[i], [](const Observed& seen) { return finite_length(seen.values) < seen.values.size(); });
    Probe probe = probes[i];
    probe.start = probe.grid.at(missing);
    summaries[i] = samples[i].empty() ? EnsembleSummary{probe.column, probe.grid}
                                      : summarize(probe, std::move(samples[i]), traits);
  });
  return summaries;
}

}  // namespace propsynth::features
