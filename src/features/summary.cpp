#include <tbb/parallel_for.h>

#include <cmath>

#include "propsynth/features/rounding.hpp"
#include "propsynth/features/sampling.hpp"
#include "propsynth/features/summarize.hpp"
#include "propsynth/model/digits.hpp"

namespace propsynth::features {
namespace {

using logic::Measure;

/// Pilot samples are integrated to about this many digits.
constexpr int figure_digits = 4;

/// Samples are not integrated to under this share of their size.
constexpr double least_level = 1e-6;

bool is_cyclic(Measure measure) { return measure == Measure::period || measure == Measure::amplitude; }

/// Where a curve only settles at an extreme, the solver's error decides when it is first there.
std::optional<double> figure_of(const logic::Figures& of, Measure measure) {
  if (measure <= Measure::min && of[measure] && std::abs(of.level(measure)) < least_level * of.magnitude()) return 0;
  if (measure != Measure::time_of_max && measure != Measure::time_of_min) return of[measure];
  const double extreme = of.level(measure == Measure::time_of_max ? Measure::max : Measure::min);
  const auto is_at = [&](Measure end) { return std::abs(of.level(end) - extreme) <= least_movement * of.range(); };
  return is_at(Measure::final) && !is_at(Measure::initial) && !of[Measure::period] ? std::nullopt : of[measure];
}

void add_figures(std::span<const Observed> samples, bool is_negligible, EnsembleSummary& summary) {
  if (samples[0].figures) summary.first_sample = *samples[0].figures;
  for (const Measure measure : logic::tabulated) {
    if (is_cyclic(measure) ? is_negligible : is_time(measure) && !summary.moves) continue;
    std::vector<double> values;
    for (const Observed& sample : samples) {
      if (const auto value = sample.figures ? figure_of(*sample.figures, measure) : std::nullopt)
        values.push_back(is_negligible ? 0 : *value);
    }
    if (2 * values.size() <= samples.size()) continue;
    const auto rounded = [origin = is_moment(measure) ? summary.start : 0](double value) {
      return tidy(origin + model::to_digits(value - origin, figure_digits));
    };
    summary.least[measure] = rounded(hull(values).low);
    summary.greatest[measure] = rounded(hull(values).high);
    summary.figures[measure] = rounded(median(std::move(values)));
  }
}

bool stands_out(const logic::Figures& figures, Measure extreme, Measure time) {
  const auto distance = [&](Measure end) { return std::abs(figures.level(extreme) - figures.level(end)); };
  return figures[time] && !figures[Measure::period] &&
         std::min(distance(Measure::initial), distance(Measure::final)) > least_prominence * figures.range();
}

}  // namespace

properties::Measurements EnsembleSummary::measurements() const {
  constexpr double severalfold = 3;
  properties::Measurements row{species, name, condition, behaviour, grid.time, figures};
  for (const Measure measure : logic::tabulated) {
    if (is_time(measure) && greatest.since(start).level(measure) > severalfold * least.since(start).level(measure))
      row.figures[measure].reset();
  }
  return row;
}

bool has_peak(const logic::Figures& figures) { return stands_out(figures, Measure::max, Measure::time_of_max); }
bool has_dip(const logic::Figures& figures) { return stands_out(figures, Measure::min, Measure::time_of_min); }

Probe probe_from(double start, const std::string& column, const model::Grid& grid) {
  return {column, {start == 0 ? grid.time : tidy(grid.time - start), grid.points}, false, start};
}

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
  for (auto& [values, overshoots, figures] : samples) {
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
                          .median = profile.middle,
                          .start = probe.start};
  for (const Interval& spread : profile.envelope) {
    summary.low.push_back(spread.low);
    summary.high.push_back(spread.high);
  }
  const double size = std::max(hull(summary.low).magnitude(), hull(summary.high).magnitude());
  add_figures(samples, size < noise_factor * traits.negligible, summary);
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
    const double end = probe.start == 0 ? probe.grid.time : tidy(probe.start + probe.grid.time);
    probe.start += probe.grid.at(missing);
    probe.grid.time = end;
    summaries[i] = samples[i].empty() ? EnsembleSummary{probe.column, probe.grid}
                                      : summarize(probe, std::move(samples[i]), traits);
  });
  return summaries;
}

}  // namespace propsynth::features
