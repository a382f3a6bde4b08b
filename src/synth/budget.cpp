#include "budget.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "propsynth/error.hpp"
#include "propsynth/sim/traces.hpp"
#include "synth/fit/pool.hpp"

namespace propsynth::synth {
namespace {

// The shares of the claim's failures that fitting and certification allow; budget.hpp says why they are stricter.
constexpr double fitting_failures = 0.2;
constexpr double certifying_failures = 0.4;
// Each fitted bound costs about one sample's worth of probability. These suit a claim that lets a tenth fail.
constexpr double least_pool = 1000;
constexpr double samples_per_bound = 50;
constexpr double usual_failures = 0.1;

constexpr std::size_t largest_pool = 1'100'000;

smc::Settings stricter(smc::Settings claim, double share_of_failures) {
  claim.probability = 1 - share_of_failures * (1 - claim.probability);
  return claim;
}

bool fitting_accepts(const smc::Settings& claim, std::size_t samples, std::size_t failures) {
  return smc::weigh(stricter(claim, fitting_failures), samples, samples - failures).verdict == smc::Verdict::holds;
}

}  // namespace

std::size_t pool_size(const smc::Settings& claim, std::size_t bounds) {
  const double usual = std::max(least_pool, samples_per_bound * static_cast<double>(bounds));
  const double wanted = usual * std::max(1.0, usual_failures / (1 - claim.probability));
  // A high threshold needs more evidence still.
  for (auto samples = block_size * static_cast<std::size_t>(std::ceil(wanted / block_size)); samples <= largest_pool;
       samples *= 2) {
    if (fitting_accepts(claim, samples, 2)) return samples;
  }
  throw InputError(fmt::format("a probability of {} at threshold {} needs over {} samples to fit to; lower one of them",
                               claim.probability, claim.threshold, largest_pool));
}

std::size_t most_failures(const smc::Settings& claim, std::size_t samples) {
  std::size_t failures = 0;
  while (failures < samples / 4 && fitting_accepts(claim, samples, failures + 1)) ++failures;
  return failures;
}

bool Budget::will_be_exceeded(std::uint64_t samples, std::uint64_t failed) const {
  // One failure may be the only one in the pool, however early it comes.
  if (failed < 2 || forgiven == 0) return failed > forgiven;
  const smc::Settings few_fail{.probability = 1 - static_cast<double>(forgiven) / static_cast<double>(pool),
                               .least_samples = 1};
  return failed > forgiven || smc::weigh(few_fail, samples, samples - failed).verdict == smc::Verdict::violated;
}

Budget make_budget(const smc::Settings& claim, const sim::EngineTraits& traits, std::size_t bounds,
                   std::size_t room_to_refit) {
  constexpr std::size_t refit_growth = 3;
  if (!traits.recorded) {
    const std::size_t first = pool_size(claim, bounds);
    const std::size_t pool =
        std::max(first, std::min({refit_growth * first, room_to_refit, largest_pool}) / block_size * block_size);
    smc::Settings test = stricter(claim, certifying_failures);
    // Bounds that take longer to decide are barely good enough, and refitting them is cheaper than going on.
    test.most_samples = 2 * pool_size(claim, 0);
    // Bounds around a whole pool pass quickly unless something is amiss.
    smc::Settings brief = test;
    constexpr std::uint64_t brevity = 8;
    brief.most_samples = std::max(test.most_samples / brevity, 2 * smc::samples_needed(test));
    return {pool, pool, most_failures(claim, pool), test, brief};
  }
  const std::uint64_t fitted = sim::fitting_share(traits.recorded->samples);
  smc::Settings test = claim;
  test.least_samples = 1;
  test.fixed_samples = traits.recorded->samples - fitted;
  if (const std::uint64_t needed = smc::samples_needed(test); *test.fixed_samples < needed) {
    const double supported = smc::probability_supported(test, *test.fixed_samples);
    throw AnalysisError(
        fmt::format("{} traces are too few: a probability of {} takes {}, half to fit to and half to certify; {}",
                    traits.recorded->samples, claim.probability, 2 * needed,
                    supported > 0 ? fmt::format("these can support a probability of {}", supported)
                                  : "these support none without a lower threshold"),
        {supported > 0 ? Hint{Setting::probability} : Hint{Setting::threshold}});
  }
  const std::size_t pool =
      std::min<std::size_t>(block_size * ((fitted + block_size - 1) / block_size), pool_size(claim, bounds));
  const std::size_t distinct = std::min<std::size_t>(pool, fitted);
  return {pool, distinct, most_failures(claim, distinct), test, test, false};
}

}  // namespace propsynth::synth
