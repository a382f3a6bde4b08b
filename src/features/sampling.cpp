#include "propsynth/features/sampling.hpp"

#include <fmt/format.h>

#include <numeric>

#include "propsynth/error.hpp"
#include "propsynth/logic/measurer.hpp"

namespace propsynth::features {
namespace {

constexpr std::size_t most_pool_bytes = std::size_t{1} << 30U;
constexpr std::size_t most_bytes_of_one_pool = std::size_t{3} << 30U;

/// From where the curve has a value.
logic::Figures figures_of(const sim::View& view, const model::Trajectories& seen, std::size_t sample,
                          std::size_t column) {
  const Curve values = seen.curve(sample, column);
  const auto first = std::ranges::find_if(values, [](double value) { return std::isfinite(value); });
  if (first == values.end()) return {};
  const logic::Window window{view.times[first - values.begin()], view.times.back()};
  if (!view.is_whole)
    return logic::Measurer(model::Spline::holding(view.times, values), logic::Clock(view.times), window).figures();
  const logic::Clock clock = seen.recorded_times.empty() ? logic::Clock() : logic::Clock(seen.recorded_times[sample]);
  return logic::Measurer(seen.spline(sample, column), clock, window).figures();
}

}  // namespace

smc::SampleCounts observe(const sim::Engine& engine, sim::Purpose purpose, std::size_t count,
                          std::span<const Probe> probes, const Receiver& receive,
                          const std::function<bool(const smc::SampleCounts&)>& go_on) {
  sim::Request request{.purpose = purpose, .count = count};
  std::vector<std::vector<std::size_t>> probes_of_view;
  for (std::size_t number = 0; number < probes.size(); ++number) {
    const Probe& probe = probes[number];
    const auto known = std::ranges::find_if(probes_of_view, [&](const std::vector<std::size_t>& others) {
      const Probe& other = probes[others[0]];
      return other.grid == probe.grid && other.is_whole == probe.is_whole && other.start == probe.start;
    });
    const auto view = static_cast<std::size_t>(known - probes_of_view.begin());
    if (view == probes_of_view.size()) {
      request.views.push_back({.times = probe.grid.times(), .is_whole = probe.is_whole});
      for (double& time : request.views.back().times) time += probe.start;
      probes_of_view.emplace_back();
    }
    request.views[view].columns.push_back(probe.column);
    probes_of_view[view].push_back(number);
  }

  smc::SampleCounts counts;
  engine.run(request, [&](const sim::Batch& batch) -> sim::InOrder {
    for (std::size_t view = 0; view < batch.size(); ++view) {
      const model::Trajectories& seen = batch[view];
      for (std::size_t column = 0; column < seen.columns; ++column) {
        for (std::size_t sample = 0; sample < seen.samples; ++sample) {
          const Curve values = seen.curve(sample, column);
          Observed observed{{values.begin(), values.end()}};
          if (request.views[view].is_whole)
            observed.overshoots = find_overshoots(seen.spline(sample, column), request.views[view].times, values);
          if (purpose == sim::Purpose::pilot)
            observed.figures = std::make_shared<logic::Figures>(figures_of(request.views[view], seen, sample, column));
          receive(probes_of_view[view][column], seen.first + sample, std::move(observed));
        }
      }
    }
    return [&] {
      counts.add(batch.front());
      return !go_on || go_on(counts);
    };
  });
  return counts;
}

std::size_t samples_that_fit(std::span<const Probe> probes) {
  std::size_t points = 1;
  for (const Probe& probe : probes) points = std::max(points, probe.grid.points);
  return most_bytes_of_one_pool / (points * sizeof(float));
}

std::vector<std::vector<std::size_t>> chunks(std::span<const Probe> probes, std::size_t samples) {
  std::vector<std::size_t> order(probes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t i) { return std::pair(probes[i].grid.time, probes[i].grid.points); });

  std::vector<std::vector<std::size_t>> result;
  std::size_t pooled_points = 0;

  for (const std::size_t i : order) {
    const model::Grid& grid = probes[i].grid;
    if (samples > samples_that_fit(probes.subspan(i, 1))) {
      throw InputError(
          fmt::format("{} samples of {} points are too many to fit to; use fewer points or a lower probability",
                      samples, grid.points),
          {{Setting::points}, {Setting::probability}});
    }
    pooled_points += grid.points;
    if (result.empty() || pooled_points * samples * sizeof(float) > most_pool_bytes) {
      result.emplace_back();
      pooled_points = grid.points;
    }
    result.back().push_back(i);
  }
  return result;
}

}  // namespace propsynth::features
