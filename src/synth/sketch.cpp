#include <tbb/parallel_for.h>

#include <cmath>

#include "sampling.hpp"
#include "sketching.hpp"

namespace propsynth::synth {
namespace {

/// In steps, and between them.
double half_way(Curve curve, Interval levels) {
  const double furthest = levels.high - curve[0] >= curve[0] - levels.low ? levels.high : levels.low;
  const auto progress = [&](std::size_t k) { return (curve[k] - curve[0]) / (furthest - curve[0]); };
  std::size_t k = 1;
  while (progress(k) < 0.5) ++k;
  return static_cast<double>(k) - (progress(k) - 0.5) / (progress(k) - progress(k - 1));
}

Traits traits_of(Curve curve, double spacing) {
  const Interval levels = hull(curve);
  Traits traits{.initial = curve.front(), .final = curve.back(), .highest = levels.high, .lowest = levels.low};
  if (levels.width() <= 1e-3 * levels.magnitude()) return traits;
  traits.half_time = half_way(curve, levels) * spacing;

  const std::vector<std::size_t> turns = find_turns(curve, 0.05 * levels.width(), curve.size()).at;
  if (turns.size() >= 4 && curve.size() - turns.back() < 2 * (turns.back() - turns[turns.size() - 3])) {
    const std::size_t cycles = (turns.size() - 2) / 2;
    traits.period = static_cast<double>(turns.back() - turns[turns.size() - 1 - 2 * cycles]) * spacing /
                    static_cast<double>(cycles);
    traits.amplitude = std::abs(curve[turns.back()] - curve[turns[turns.size() - 2]]);
  } else if (levels.high - std::max(curve.front(), curve.back()) > 0.05 * levels.width()) {
    traits.peak_time = static_cast<double>(std::ranges::find(curve, levels.high) - curve.begin()) * spacing;
  }
  return traits;
}

/// Missing unless most samples have it.
template <typename Value>
std::optional<double> middle_of(const std::vector<Traits>& all, Value Traits::*trait) {
  std::vector<double> values;
  for (const Traits& traits : all) {
    if (const std::optional<double> value = traits.*trait) values.push_back(*value);
  }
  return 2 * values.size() > all.size() ? std::optional(median(std::move(values))) : std::nullopt;
}

}  // namespace

Sketch make_sketch(const Probe& probe, std::span<const Curve> curves, const Profile& profile) {
  Sketch sketch{.species = probe.column,
                .grid = probe.grid,
                .curve = profile.typical,
                .moves = profile.moves,
                .median = profile.middle};
  for (const Interval& spread : profile.envelope) {
    sketch.low.push_back(spread.low);
    sketch.high.push_back(spread.high);
  }
  std::vector<Traits> all;
  for (const Curve curve : curves)
    all.push_back(traits_of(curve, probe.grid.time / static_cast<double>(curve.size() - 1)));
  for (const auto level : {&Traits::initial, &Traits::final, &Traits::highest, &Traits::lowest})
    sketch.traits.*level = middle_of(all, level).value_or(0);
  for (const auto trait : {&Traits::peak_time, &Traits::half_time, &Traits::period, &Traits::amplitude})
    sketch.traits.*trait = profile.moves ? middle_of(all, trait) : std::nullopt;
  return sketch;
}

std::vector<Sketch> survey(const sim::Engine& engine, std::span<const Probe> probes) {
  std::vector curves(probes.size(), std::vector<std::vector<double>>(pilot_samples));
  observe(engine, sim::Purpose::pilot, pilot_samples, probes, [&](std::size_t probe, std::size_t sample, Curve curve) {
    if (finite_length(curve) == curve.size()) curves[probe][sample].assign(curve.begin(), curve.end());
  });
  const sim::Character character = engine.character();
  std::vector<Sketch> sketches(probes.size());
  tbb::parallel_for(std::size_t{0}, probes.size(), [&](std::size_t i) {
    std::erase(curves[i], std::vector<double>());
    const std::vector<Curve> views(curves[i].begin(), curves[i].end());
    sketches[i] = views.empty() ? Sketch{probes[i].column, probes[i].grid}
                                : make_sketch(probes[i], views, make_profile(views, character));
  });
  return sketches;
}

}  // namespace propsynth::synth
