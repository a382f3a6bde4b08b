#pragma once

#include <cstdint>
#include <optional>

#include "propsynth/smc/test.hpp"

// The sequential Bayes-factor test of P >= r (Jha et al., CMSB 2009). A verdict needs the posterior odds to pass the
// threshold too, and a minimum of samples: the factor alone accepts a true P of 0.85 as 0.9 once in 25 runs.
namespace propsynth::smc {

/// Natural logarithms, finite for any counts.
struct LogOdds {
  double posterior = 0;
  double bayes_factor = 0;
};

LogOdds log_odds(const Settings& settings, std::uint64_t samples, std::uint64_t satisfied);

/// The verdict on these counts. It never gets worse with more of the samples satisfied.
Evidence weigh(const Settings& settings, std::uint64_t samples, std::uint64_t satisfied);

/// The fewest samples on which a claim can hold: all of them satisfied.
std::uint64_t samples_needed(const Settings& settings);

/// The highest probability, in hundredths, that so many samples could show. 0 if there is none.
double probability_supported(Settings settings, std::uint64_t samples);

/// Most outcomes cost two comparisons.
class BayesTest final : public Test {
 public:
  using Test::Test;

 private:
  bool is_enough() override { return samples() >= settings_.least_samples && (accepts() || rejects()); }
  bool accepts();
  bool rejects();

  // No verdict is possible before one of these counts is reached, whatever the other count does.
  std::uint64_t successes_needed_ = 0;
  std::uint64_t failures_needed_ = 0;
};

}  // namespace propsynth::smc
