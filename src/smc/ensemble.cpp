#include "propsynth/smc/ensemble.hpp"

#include <algorithm>
#include <atomic>

namespace propsynth::smc {

TestResults test_claims(const sim::Engine& engine, sim::Purpose purpose, std::uint64_t first,
                        std::span<const Claim> claims, const Witness& witness, sim::Accuracy accuracy,
                        const sim::Arms& arms) {
  if (claims.empty()) return {};
  sim::Samples samples{purpose, first};
  std::vector<std::unique_ptr<Test>> tests;
  for (const Claim& claim : claims) {
    tests.push_back(make_test(claim.test));
    samples.count = std::max(samples.count, claim.test.sample_limit());
  }

  TestResults results;
  // A stale value only wastes work, since a finished test ignores outcomes.
  std::vector<std::atomic<bool>> done(claims.size());
  const auto is_open = [&](std::size_t claim) { return !done[claim].load(std::memory_order_relaxed); };
  const auto receive = [&](const Evaluations& next) {
    results.counts.merge(next.counts);
    for (std::size_t claim = 0; claim < claims.size(); ++claim) {
      for (std::size_t sample = 0; sample < next.counts.samples; ++sample)
        tests[claim]->add(next.satisfied[sample][claim] != 0);
      done[claim].store(tests[claim]->done(), std::memory_order_relaxed);
    }
    return !std::ranges::all_of(tests, &Test::done);
  };
  Evaluator(engine, {.claims = {std::from_range, claims}, .accuracy = accuracy, .arms = arms})
      .evaluate(samples, {receive, is_open, witness});
  for (const auto& test : tests) results.evidence.push_back(test->evidence());
  return results;
}

}  // namespace propsynth::smc
