#include "sampling.hpp"

#include <fmt/format.h>

#include <numeric>

#include "propsynth/error.hpp"

namespace propsynth::synth {
namespace {

constexpr std::size_t most_pool_bytes = std::size_t{1} << 30U;
constexpr std::size_t most_bytes_of_one_pool = std::size_t{3} << 30U;

}  // namespace

smc::Census observe(const sim::Engine& engine, sim::Purpose purpose, std::size_t count, std::span<const Probe> probes,
                    const Receiver& receive, const std::function<bool(const smc::Census&)>& go_on) {
  sim::Request request{.purpose = purpose, .count = count};
  std::vector<model::Grid> grids;
  std::vector<std::vector<std::size_t>> probes_of_view;
  for (std::size_t probe = 0; probe < probes.size(); ++probe) {
    const model::Grid& grid = probes[probe].grid;
    const auto view = static_cast<std::size_t>(std::ranges::find(grids, grid) - grids.begin());
    if (view == grids.size()) {
      grids.push_back(grid);
      request.views.push_back({.times = grid.times()});
      probes_of_view.emplace_back();
    }
    request.views[view].columns.push_back(probes[probe].column);
    probes_of_view[view].push_back(probe);
  }

  smc::Census census;
  engine.run(request, [&](const sim::Batch& batch) -> sim::InOrder {
    for (std::size_t view = 0; view < batch.size(); ++view) {
      const model::Trajectories& seen = batch[view];
      for (std::size_t column = 0; column < seen.columns; ++column) {
        for (std::size_t sample = 0; sample < seen.samples; ++sample)
          receive(probes_of_view[view][column], seen.first + sample, seen.curve(sample, column));
      }
    }
    return [&] {
      census.add(batch.front());
      return !go_on || go_on(census);
    };
  });
  return census;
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
      throw InputError(fmt::format("{} samples of {} points are too many to fit to; lower --points or --probability",
                                   samples, grid.points));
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

}  // namespace propsynth::synth
