#include "margins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "pool.hpp"
#include "propsynth/error.hpp"

namespace propsynth::synth {
namespace {

constexpr std::size_t largest_pool = 1'100'000;

smc::Settings stricter(smc::Settings claim, double share_of_failures) {
  claim.probability = 1 - share_of_failures * (1 - claim.probability);
  return claim;
}

bool fitting_accepts(const smc::Settings& claim, std::size_t samples, std::size_t failures) {
  return smc::weigh(stricter(claim, 0.2), samples, samples - failures).verdict == smc::Verdict::holds;
}

}  // namespace

std::size_t pool_size(const smc::Settings& claim, std::size_t bounds) {
  const double usual = std::max(1000.0, 50.0 * static_cast<double>(bounds));
  const double wanted = usual * std::max(1.0, 0.1 / (1 - claim.probability));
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
  while (fitting_accepts(claim, samples, failures + 1)) ++failures;
  return failures;
}

smc::Settings certification(const smc::Settings& claim) {
  smc::Settings test = stricter(claim, 0.4);
  // Bounds that take longer to decide are barely good enough, and refitting them is cheaper than going on.
  test.most_samples = 2 * pool_size(claim, 0);
  return test;
}

}  // namespace propsynth::synth
