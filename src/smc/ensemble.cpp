#include "propsynth/smc/ensemble.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <utility>

#include "following.hpp"

namespace propsynth::smc {
namespace {

TestResults test_in_batches(const sim::Engine& engine, sim::Purpose purpose, std::uint64_t first,
                            std::span<const Claim> claims, const Witness& witness) {
  const bool is_recorded = engine.traits().samples.has_value();
  sim::Request request{.purpose = purpose, .first = first};
  Views views;
  std::vector<std::size_t> view_of;
  std::vector<std::unique_ptr<Test>> tests;
  for (const Claim& claim : claims) {
    view_of.push_back(is_recorded ? views.add({claim.formula, {claim.horizon.time}}) : views.add(claim));
    tests.push_back(make_test(claim.test));
    request.count = std::max(request.count, claim.test.sample_limit());
    request.is_strict |= claim.is_close_call;
  }
  request.views = views.all();

  TestResults findings;
  // Lets later batches skip a claim. A stale value only wastes work, since a finished test ignores outcomes.
  std::vector<std::atomic<bool>> done(claims.size());
  engine.run(request, [&](const sim::Batch& batch) -> sim::InOrder {
    std::vector<bool> is_open;
    for (const std::atomic<bool>& flag : done) is_open.push_back(!flag.load(std::memory_order_relaxed));
    std::vector<std::vector<bool>> outcomes(claims.size());
    for (std::size_t number = 0; number < batch.front().samples; ++number) {
      std::deque<Sample> in_view;
      for (std::size_t view = 0; view < batch.size(); ++view) in_view.emplace_back(views, view, batch, number);
      for (std::size_t i = 0; i < claims.size(); ++i) {
        if (!is_open[i]) continue;
        const Sample& sample = in_view[view_of[i]];
        outcomes[i].push_back(sample.satisfies(claims[i].formula));
        if (witness)
          witness(i, batch.front().first + number, outcomes[i].back(), &sample.signal(),
                  sample.failure(claims[i].formula));
      }
    }
    return [&, outcomes = std::move(outcomes)] {
      findings.counts.add(batch.front());
      for (std::size_t i = 0; i < claims.size(); ++i) {
        for (const bool outcome : outcomes[i]) tests[i]->add(outcome);
        done[i].store(tests[i]->done(), std::memory_order_relaxed);
      }
      return !std::ranges::all_of(tests, &Test::done);
    };
  });
  for (const auto& test : tests) findings.evidence.push_back(test->evidence());
  return findings;
}

}  // namespace

void SampleCounts::add(const model::Trajectories& batch) {
  samples += batch.samples;
  redrawn += batch.redrawn;
  for (std::size_t sample = 0; sample < batch.samples; ++sample) {
    if (!batch.failed(sample) || ++failed > 1) continue;
    first_failed = batch.first + sample;
    first_failure = batch.failures[sample];
  }
}

void SampleCounts::merge(const SampleCounts& later) {
  if (failed == 0) {
    first_failed = later.first_failed;
    first_failure = later.first_failure;
  }
  samples += later.samples;
  failed += later.failed;
  redrawn += later.redrawn;
}

TestResults test_claims(const sim::Engine& engine, sim::Purpose purpose, std::uint64_t first,
                        std::span<const Claim> claims, const Witness& witness) {
  if (claims.empty()) return {};
  if (!engine.traits().molecules) return test_in_batches(engine, purpose, first, claims, witness);

  // A jump process's whole curves can be too long to keep, so those claims are decided as the jumps come.
  TestResults findings{std::vector<Evidence>(claims.size())};
  for (const bool is_whole : {true, false}) {
    std::vector<Claim> some;
    std::vector<std::size_t> numbers;
    for (std::size_t i = 0; i < claims.size(); ++i) {
      if (claims[i].horizon.points.has_value() == is_whole) continue;
      some.push_back(claims[i]);
      numbers.push_back(i);
    }
    if (some.empty()) continue;
    const Witness renumbered = [&](std::size_t claim, auto... rest) { witness(numbers[claim], rest...); };
    const TestResults part =
        (is_whole ? follow_claims : test_in_batches)(engine, purpose, first, some, witness ? renumbered : nullptr);
    for (std::size_t i = 0; i < numbers.size(); ++i) findings.evidence[numbers[i]] = part.evidence[i];
    if (part.counts.samples > findings.counts.samples) findings.counts = part.counts;
  }
  return findings;
}

}  // namespace propsynth::smc
