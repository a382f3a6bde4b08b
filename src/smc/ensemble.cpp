#include "propsynth/smc/ensemble.hpp"

#include <algorithm>
#include <atomic>

#include <unordered_map>
#include <utility>

#include "following.hpp"
#include "propsynth/logic/monitor.hpp"

namespace propsynth::smc {

std::size_t observations(const Claim& claim) {
  return std::max(claim.grid.points, logic::observations_needed(claim.formula, claim.grid.spacing()));
}

std::size_t widen_view(std::vector<model::Grid>& grids, std::vector<sim::View>& views, const Claim& claim) {
  const auto index = static_cast<std::size_t>(std::ranges::find(grids, claim.grid) - grids.begin());
  if (index == grids.size()) {
    grids.push_back(claim.grid);
    views.emplace_back();
  }
  sim::View& view = views[index];
  if (observations(claim) > view.times.size()) view.times = claim.grid.times(observations(claim));
  for (std::string& column : logic::columns(claim.formula)) {
    if (std::ranges::count(view.columns, column) == 0) view.columns.push_back(std::move(column));
  }
  return index;
}

void Census::add(const model::Trajectories& batch) {
  samples += batch.samples;
  redrawn += batch.redrawn;
  for (std::size_t sample = 0; sample < batch.samples; ++sample) {
    if (!batch.failed(sample) || ++failed > 1) continue;
    first_failed = batch.first + sample;
    first_failure = batch.failures[sample];
  }
}

void Census::merge(const Census& later) {
  if (failed == 0) {
    first_failed = later.first_failed;
    first_failure = later.first_failure;
  }
  samples += later.samples;
  failed += later.failed;
  redrawn += later.redrawn;
}

Findings test_claims(const sim::Engine& engine, sim::Purpose purpose, std::uint64_t first,
                     std::span<const Claim> claims, const Witness& witness) {
  if (claims.empty()) return {};
  if (engine.character().may_be_noisy) return follow_claims(engine, purpose, first, claims, witness);
  sim::Request request{.purpose = purpose, .first = first};
  std::vector<model::Grid> grids;
  std::vector<std::size_t> view_of;
  std::vector<logic::Monitor> monitors;
  std::vector<std::unique_ptr<Test>> tests;
  for (const Claim& claim : claims) {
    view_of.push_back(widen_view(grids, request.views, claim));
    monitors.emplace_back(claim.formula, claim.grid.spacing(), request.views[view_of.back()].columns,
                          observations(claim));
    tests.push_back(make_test(claim.test));
    request.count = std::max(request.count, claim.test.sample_limit());
  }

  using Columns = std::unordered_map<std::string_view, std::size_t>;
  std::vector<Columns> columns(request.views.size());
  for (std::size_t view = 0; view < columns.size(); ++view) {
    for (const std::string& column : request.views[view].columns) columns[view].emplace(column, columns[view].size());
  }

  Findings findings;
  // Lets later batches skip a monitor. A stale value only wastes work, since a finished test ignores outcomes.
  std::vector<std::atomic<bool>> done(claims.size());
  engine.run(request, [&](const sim::Batch& batch) -> sim::InOrder {
    std::vector<std::vector<std::uint8_t>> outcomes(claims.size());
    for (std::size_t i = 0; i < claims.size(); ++i) {
      if (done[i].load(std::memory_order_relaxed)) continue;
      const model::Trajectories& seen = batch[view_of[i]];
      outcomes[i] = monitors[i].outcomes(seen);
      for (std::size_t sample = 0; witness && sample < seen.samples; ++sample) {
        const Columns& index = columns[view_of[i]];
        const auto curve = [&](const std::string& column) { return seen.curve(sample, index.at(column)); };
        witness(i, seen.first + sample, outcomes[i][sample] != 0, {request.views[view_of[i]].times, std::cref(curve)},
                seen.failures[sample]);
      }
    }
    return [&, outcomes = std::move(outcomes)] {
      findings.census.add(batch.front());
      for (std::size_t i = 0; i < claims.size(); ++i) {
        for (const std::uint8_t outcome : outcomes[i]) tests[i]->add(outcome != 0);
        done[i].store(tests[i]->done(), std::memory_order_relaxed);
      }
      return !std::ranges::all_of(tests, &Test::done);
    };
  });
  for (const auto& test : tests) findings.evidence.push_back(test->evidence());
  return findings;
}

}  // namespace propsynth::smc
