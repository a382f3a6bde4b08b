#include "following.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "propsynth/logic/stream.hpp"

namespace propsynth::smc {
namespace {

constexpr std::uint64_t round_size = 64;
constexpr std::size_t most_kept_arcs = 2'000'000;

using Indices = std::vector<std::size_t>;

/// One run for all claims.
sim::Tracking tracking_for(std::span<const Claim> claims) {
  sim::Tracking tracking;
  for (const Claim& claim : claims) {
    tracking.until = std::max(tracking.until, logic::reach(claim.formula));
    for (std::string& column : logic::columns(claim.formula)) {
      if (!std::ranges::contains(tracking.columns, column)) tracking.columns.push_back(std::move(column));
    }
  }
  return tracking;
}

struct Outcome {
  std::vector<bool> satisfied;  ///< By claim.
  sim::Tracker::End end;
};

/// What one thread needs.
class Follower {
 public:
  Follower(const sim::Engine& engine, sim::Purpose purpose, std::span<const Claim> claims,
           const sim::Tracking& tracking)
      : purpose_(purpose), columns_(tracking.columns), tracker_(engine.tracker(tracking)) {
    for (const Claim& claim : claims) monitors_.emplace_back(claim.formula, columns_);
  }

  Outcome decide(std::uint64_t sample, Indices open) {
    Outcome outcome{std::vector<bool>(monitors_.size())};
    for (const std::size_t claim : open) monitors_[claim].restart();
    const auto see = [&](const sim::Observation& next) {
      std::erase_if(open, [&](std::size_t claim) {
        const std::optional<bool> verdict = monitors_[claim].see(next.time, next.values);
        if (verdict) outcome.satisfied[claim] = *verdict;
        return verdict.has_value();
      });
      return !open.empty();
    };
    outcome.end = tracker_->follow(purpose_, sample, std::ref(see));
    if (outcome.end.failure.empty()) see({HUGE_VAL});
    return outcome;
  }

  /// Runs a sample again, and keeps it for the witness.
  void show(std::uint64_t sample, const Indices& claims, const Witness& witness) {
    const Outcome outcome = decide(sample, claims);
    std::vector<model::Spline> curves(columns_.size());
    std::size_t arcs = 0;
    const sim::Tracker::End end = tracker_->follow(purpose_, sample, [&](const sim::Observation& next) {
      arcs = 0;
      for (std::size_t i = 0; i < curves.size(); ++i) {
        curves[i].hold(next.time, next.time, next.values[i]);
        arcs += curves[i].size();
      }
      return arcs <= most_kept_arcs;
    });
    const logic::Signal signal{.curve = [&](const std::string& column) -> const model::Spline& {
      return curves[std::ranges::find(columns_, column) - columns_.begin()];
    }};
    const bool is_kept = end.failure.empty() && arcs <= most_kept_arcs;
    for (const std::size_t claim : claims) {
      const bool satisfied = outcome.satisfied[claim];
      witness(claim, sample, satisfied, is_kept ? &signal : nullptr, satisfied ? "" : outcome.end.failure);
    }
  }

 private:
  sim::Purpose purpose_;
  std::span<const std::string> columns_;
  std::unique_ptr<sim::Tracker> tracker_;
  std::vector<logic::StreamMonitor> monitors_;
};

}  // namespace

TestResults follow_claims(const sim::Engine& engine, sim::Purpose purpose, std::uint64_t first,
                          std::span<const Claim> claims, const Witness& witness) {
  const sim::Tracking tracking = tracking_for(claims);
  tbb::enumerable_thread_specific<Follower> followers([&] { return Follower(engine, purpose, claims, tracking); });
  std::vector<std::unique_ptr<Test>> tests;
  std::uint64_t limit = 0;
  for (const Claim& claim : claims) {
    tests.push_back(make_test(claim.test));
    limit = std::max(limit, claim.test.sample_limit());
  }

  TestResults findings;
  std::map<std::uint64_t, Indices> shown;
  std::vector<bool> has_failed(claims.size());
  Indices open(claims.size());
  std::iota(open.begin(), open.end(), 0);
  while (!open.empty()) {
    const std::uint64_t start = first + findings.counts.samples;
    std::vector<Outcome> outcomes(std::min(round_size, limit - findings.counts.samples));
    tbb::parallel_for(std::size_t{0}, outcomes.size(),
                      [&](std::size_t i) { outcomes[i] = followers.local().decide(start + i, open); });
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      const auto& [satisfied, end] = outcomes[i];
      findings.counts.merge({1, end.failure.empty() ? 0U : 1U, end.redrawn ? 1U : 0U, start + i, end.failure});
      for (const std::size_t claim : open) {
        tests[claim]->add(satisfied[claim]);
        if (start + i < first + first_witnessed || (!satisfied[claim] && !has_failed[claim]))
          shown[start + i].push_back(claim);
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
