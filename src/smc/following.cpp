#include "following.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "propsynth/logic/monitor.hpp"
#include "propsynth/logic/stream.hpp"

namespace propsynth::smc {
namespace {

constexpr std::uint64_t round_size = 64;
constexpr std::size_t most_kept_values = 4'000'000;

using Indices = std::vector<std::size_t>;

/// One run for all claims.
struct Course {
  explicit Course(std::span<const Claim> claims) {
    std::vector<model::Grid> grids;
    for (const Claim& claim : claims) {
      grid_of.push_back(std::ranges::find(grids, claim.grid) - grids.begin());
      if (grid_of.back() == grids.size()) {
        grids.push_back(claim.grid);
        tracking.grids.emplace_back();
      }
      const double end = std::max(claim.grid.time, logic::reach(claim.formula));
      const std::size_t points = logic::to_steps({0, end}, claim.grid.spacing()).last + 1;
      if (points > tracking.grids[grid_of.back()].size()) tracking.grids[grid_of.back()] = claim.grid.times(points);
      tracking.until = std::max(tracking.until, end);
      for (std::string& column : logic::columns(claim.formula)) {
        if (std::ranges::count(tracking.columns, column) == 0) tracking.columns.push_back(std::move(column));
      }
    }
  }

  sim::Tracking tracking;
  Indices grid_of;  ///< By claim.
};

struct Outcome {
  std::vector<bool> satisfied;  ///< By claim.
  sim::Tracker::End end;
};

/// What one thread needs.
class Follower {
 public:
  Follower(const sim::Engine& engine, sim::Purpose purpose, std::span<const Claim> claims, const Course& course)
      : purpose_(purpose), course_(course), tracker_(engine.tracker(course.tracking)) {
    for (const Claim& claim : claims)
      monitors_.emplace_back(claim.formula, course.tracking.columns, 1e-6 * claim.grid.spacing());
  }

  Outcome decide(std::uint64_t sample, Indices open) {
    Outcome outcome{std::vector<bool>(monitors_.size())};
    for (const std::size_t claim : open) monitors_[claim].restart();
    const auto see = [&](const sim::Observation& next) {
      std::erase_if(open, [&](std::size_t claim) {
        if (next.grid.value_or(course_.grid_of[claim]) != course_.grid_of[claim]) return false;
        const std::optional<bool> verdict = monitors_[claim].see(next.time, next.values);
        if (verdict) outcome.satisfied[claim] = *verdict;
        return verdict.has_value();
      });
      return !open.empty();
    };
    outcome.end = tracker_->follow(purpose_, sample, std::ref(see));
    if (outcome.end.failure.empty()) see({HUGE_VAL, std::vector<double>(course_.tracking.columns.size())});
    return outcome;
  }

  /// Runs a sample again, and keeps it for the witness.
  void show(std::uint64_t sample, const Indices& claims, const Witness& witness) {
    const Outcome outcome = decide(sample, claims);
    std::map<std::size_t, Indices> by_grid;
    for (const std::size_t claim : claims) by_grid[course_.grid_of[claim]].push_back(claim);
    const std::vector<std::string>& columns = course_.tracking.columns;
    for (const auto& entry : by_grid) {
      std::vector<double> times;
      std::vector<std::vector<double>> curves(columns.size());
      const sim::Tracker::End end = tracker_->follow(purpose_, sample, [&](const sim::Observation& next) {
        if (next.grid.value_or(entry.first) != entry.first) return true;
        times.push_back(next.time);
        for (std::size_t i = 0; i < curves.size(); ++i) curves[i].push_back(next.values[i]);
        if (times.size() * (curves.size() + 1) > most_kept_values) times.clear();
        return !times.empty();
      });
      if (!end.failure.empty()) times.clear();
      const logic::Signal signal{
          times, [&](const std::string& column) {
            return std::span<const double>(curves[std::ranges::find(columns, column) - columns.begin()]);
          }};
      for (const std::size_t claim : entry.second)
        witness(claim, sample, outcome.satisfied[claim], signal, outcome.satisfied[claim] ? "" : outcome.end.failure);
    }
  }

 private:
  sim::Purpose purpose_;
  const Course& course_;
  std::unique_ptr<sim::Tracker> tracker_;
  std::vector<logic::StreamMonitor> monitors_;
};

}  // namespace

Findings follow_claims(const sim::Engine& engine, sim::Purpose purpose, std::uint64_t first,
                       std::span<const Claim> claims, const Witness& witness) {
  const Course course(claims);
  tbb::enumerable_thread_specific<Follower> followers([&] { return Follower(engine, purpose, claims, course); });
  std::vector<std::unique_ptr<Test>> tests;
  std::uint64_t limit = 0;
  for (const Claim& claim : claims) {
    tests.push_back(make_test(claim.test));
    limit = std::max(limit, claim.test.sample_limit());
  }

  Findings findings;
  std::map<std::uint64_t, Indices> shown;
  std::vector<bool> has_failed(claims.size());
  Indices open(claims.size());
  std::iota(open.begin(), open.end(), 0);
  while (!open.empty()) {
    const std::uint64_t start = first + findings.census.samples;
    std::vector<Outcome> outcomes(std::min(round_size, limit - findings.census.samples));
    tbb::parallel_for(std::size_t{0}, outcomes.size(),
                      [&](std::size_t i) { outcomes[i] = followers.local().decide(start + i, open); });
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      const auto& [satisfied, end] = outcomes[i];
      findings.census.merge({1, end.failure.empty() ? 0U : 1U, end.redrawn ? 1U : 0U, start + i, end.failure});
      for (const std::size_t claim : open) {
        tests[claim]->add(satisfied[claim]);
        if (start + i < first_witnessed || (!satisfied[claim] && !has_failed[claim])) shown[start + i].push_back(claim);
        if (!satisfied[claim]) has_failed[claim] = true;
      }
    }
    std::erase_if(open, [&](std::size_t claim) { return tests[claim]->done(); });
  }
  for (const auto& test : tests) findings.evidence.push_back(test->evidence());

  const std::vector<std::pair<std::uint64_t, Indices>> replays(shown.begin(), witness ? shown.end() : shown.begin());
  tbb::parallel_for(std::size_t{0}, replays.size(),
                    [&](std::size_t i) { followers.local().show(replays[i].first, replays[i].second, witness); });
  return findings;
}

}  // namespace propsynth::smc
