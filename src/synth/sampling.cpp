#include "sampling.hpp"

#include <fmt/format.h>

#include <numeric>

#include "propsynth/error.hpp"

namespace propsynth::synth {
namespace {

constexpr std::size_t most_pool_bytes = std::size_t{1} << 30U;
constexpr std::size_t most_bytes_of_one_pool = std::size_t{3} << 30U;
/// Of one sample as the engine delivers it, which is every column at the times of every grid.
constexpr std::size_t most_sample_bytes = std::size_t{8} << 20U;

}  // namespace

smc::Census observe(const sim::Engine& engine, sim::Purpose purpose, std::size_t count, std::span<const Probe> probes,
                    const Receiver& receive) {
  sim::Request request{.purpose = purpose, .count = count};
  std::vector<model::Grid> grids;
  std::vector<std::size_t> grid_of;
  for (const Probe& probe : probes) {
    request.columns.push_back(probe.column);
    grid_of.push_back(std::ranges::find(grids, probe.grid) - grids.begin());
    if (grid_of.back() == grids.size()) grids.push_back(probe.grid);
  }
  for (const model::Grid& grid : grids) std::ranges::copy(grid.times(), std::back_inserter(request.times));
  std::ranges::sort(request.times);
  request.times.erase(std::unique(request.times.begin(), request.times.end()), request.times.end());
  std::vector<std::vector<std::size_t>> points(grids.size());
  for (std::size_t i = 0; i < grids.size(); ++i) {
    for (const double time : grids[i].times()) {
      points[i].push_back(std::ranges::lower_bound(request.times, time) - request.times.begin());
    }
  }

  smc::Census census;
  engine.run(request, [&](const model::Trajectories& batch) -> sim::InOrder {
    std::vector<double> own;
    for (std::size_t probe = 0; probe < probes.size(); ++probe) {
      own.resize(probes[probe].grid.points);
      for (std::size_t sample = 0; sample < batch.samples; ++sample) {
        const Curve all = batch.curve(sample, probe);
        std::ranges::transform(points[grid_of[probe]], own.begin(), [&](std::size_t k) { return all[k]; });
        receive(probe, batch.first + sample, own);
      }
    }
    return [&] {
      census.add(batch);
      return true;
    };
  });
  return census;
}

std::vector<std::vector<std::size_t>> chunks(std::span<const Probe> probes, std::size_t samples) {
  std::vector<std::size_t> order(probes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t i) { return std::pair(probes[i].grid.time, probes[i].grid.points); });

  std::vector<std::vector<std::size_t>> result;
  std::size_t pooled_points = 0;
  std::size_t times = 0;
  for (const std::size_t i : order) {
    const model::Grid& grid = probes[i].grid;
    if (grid.points * samples * sizeof(float) > most_bytes_of_one_pool) {
      throw InputError(fmt::format("{} samples of {} points are too many to fit to; lower --points or --probability",
                                   samples, grid.points));
    }
    pooled_points += grid.points;
    if (!result.empty() && probes[result.back().back()].grid != grid) times += grid.points;
    if (result.empty() || pooled_points * samples * sizeof(float) > most_pool_bytes ||
        (result.back().size() + 1) * times * sizeof(double) > most_sample_bytes) {
      result.emplace_back();
      pooled_points = times = grid.points;
    }
    result.back().push_back(i);
  }
  return result;
}

}  // namespace propsynth::synth
