#include "propsynth/smc/ensemble.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <utility>

#include "propsynth/logic/monitor.hpp"

namespace propsynth::smc {
namespace {

template <class T>
void sort_and_deduplicate(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

std::size_t observations(const Claim& claim) {
  return std::max(claim.grid.points, logic::observations_needed(claim.formula, claim.grid.spacing()));
}

/// The observation times of all claims, and where each grid's own lie among them.
class Schedule {
 public:
  explicit Schedule(std::span<const Claim> claims) {
    for (const Claim& claim : claims) {
      std::vector<std::size_t>& points = points_[key(claim.grid)];
      points.resize(std::max(points.size(), observations(claim)));
    }
    for (const auto& [grid, points] : points_) {
      const std::vector<double> own = times_of(grid, points.size());
      times_.insert(times_.end(), own.begin(), own.end());
    }
    sort_and_deduplicate(times_);
    for (auto& [grid, points] : points_) {
      std::ranges::transform(times_of(grid, points.size()), points.begin(), [this](double time) {
        return static_cast<std::size_t>(std::ranges::lower_bound(times_, time) - times_.begin());
      });
    }
  }

  [[nodiscard]] const std::vector<double>& times() const { return times_; }

  [[nodiscard]] std::vector<std::size_t> points(const Claim& claim) const {
    const auto own = std::span(points_.at(key(claim.grid))).first(observations(claim));
    return {own.begin(), own.end()};
  }

 private:
  using Key = std::pair<double, std::size_t>;
  static Key key(const model::Grid& grid) { return {grid.time, grid.points}; }
  static std::vector<double> times_of(Key grid, std::size_t count) {
    return model::Grid{grid.first, grid.second}.times(count);
  }

  std::vector<double> times_;
  std::map<Key, std::vector<std::size_t>> points_;
};

std::vector<std::string> columns_of(std::span<const Claim> claims) {
  std::vector<std::string> all;
  for (const Claim& claim : claims) std::ranges::move(logic::columns(claim.formula), std::back_inserter(all));
  sort_and_deduplicate(all);
  return all;
}

}  // namespace

void Census::add(const model::Trajectories& batch) {
  samples += batch.samples;
  redrawn += batch.redrawn;
  for (std::size_t sample = 0; sample < batch.samples; ++sample) {
    if (!batch.failed(sample) || ++failed > 1) continue;
    first_failed = batch.first + sample;
    first_failure = batch.failures[sample];
  }
}

Findings test_claims(const sim::Engine& engine, sim::Purpose purpose, std::uint64_t first,
                     std::span<const Claim> claims) {
  if (claims.empty()) return {};
  const Schedule schedule(claims);
  sim::Request request{.purpose = purpose, .first = first, .times = schedule.times(), .columns = columns_of(claims)};
  std::vector<logic::Monitor> monitors;
  std::vector<SequentialTest> tests;
  for (const Claim& claim : claims) {
    monitors.emplace_back(claim.formula, claim.grid.spacing(), request.columns, schedule.points(claim));
    tests.emplace_back(claim.test);
    request.count = std::max(request.count, claim.test.sample_limit());
  }

  Findings findings;
  // Lets later batches skip a monitor. A stale value only wastes work, since a finished test ignores outcomes.
  std::vector<std::atomic<bool>> done(claims.size());
  engine.run(request, [&](const model::Trajectories& batch) -> sim::InOrder {
    std::vector<std::vector<std::uint8_t>> outcomes(claims.size());
    for (std::size_t i = 0; i < claims.size(); ++i) {
      if (!done[i].load(std::memory_order_relaxed)) outcomes[i] = monitors[i].outcomes(batch);
    }
    return [&, outcomes = std::move(outcomes)] {
      findings.census.add(batch);
      for (std::size_t i = 0; i < claims.size(); ++i) {
        for (const std::uint8_t outcome : outcomes[i]) tests[i].add(outcome != 0);
        done[i].store(tests[i].done(), std::memory_order_relaxed);
      }
      return !std::ranges::all_of(tests, &SequentialTest::done);
    };
  });
  for (const SequentialTest& test : tests) findings.evidence.push_back(test.evidence());
  return findings;
}

}  // namespace propsynth::smc
