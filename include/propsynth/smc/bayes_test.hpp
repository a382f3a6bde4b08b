#pragma once

#include <cstdint>
#include <optional>

#include "propsynth/properties/evidence.hpp"

// The sequential Bayes-factor test of P >= r (Jha et al., CMSB 2009). A verdict needs the posterior odds to pass the
// threshold too, and a minimum of samples: the factor alone accepts a true P of 0.85 as 0.9 once in 25 runs.
namespace propsynth::smc {

using properties::Evidence;
using properties::Verdict;

inline constexpr std::uint64_t fewest_samples = 64;

/// A beta distribution.
struct Prior {
  double a = 1;
  double b = 1;
};

struct Settings {
  double probability = 0.9;  ///< The claim is P >= this. Strictly between 0 and 1.
  double threshold = 100;    ///< Over 1.
  Prior prior;
  std::uint64_t most_samples = 10'000;         ///< The test gives up here, undecided.
  std::optional<std::uint64_t> fixed_samples;  ///< Decide once, on exactly this many.

  [[nodiscard]] std::uint64_t sample_limit() const { return fixed_samples.value_or(most_samples); }
};

/// Natural logarithms, finite for any counts.
struct LogOdds {
  double posterior = 0;
  double bayes_factor = 0;
};

LogOdds log_odds(const Settings& settings, std::uint64_t samples, std::uint64_t satisfied);

/// The verdict on these counts. It never gets worse with more of the samples satisfied.
Evidence weigh(const Settings& settings, std::uint64_t samples, std::uint64_t satisfied);

/// What the posterior says of the true probability.
struct Estimate {
  double mean = 0;
  double low = 0;  ///< With `high`, a credible interval with equal tails.
  double high = 1;
};

Estimate estimate(Prior prior, std::uint64_t samples, std::uint64_t satisfied, double confidence = 0.95);

/// Takes outcomes one at a time. Most cost two comparisons.
class SequentialTest {
 public:
  explicit SequentialTest(const Settings& settings) : settings_(settings) {}

  /// Ignored once the test is done.
  void add(bool satisfied);
  [[nodiscard]] bool done() const { return done_; }
  [[nodiscard]] Evidence evidence() const { return weigh(settings_, successes_ + failures_, successes_); }

 private:
  bool accepts();
  bool rejects();

  Settings settings_;
  std::uint64_t successes_ = 0;
  std::uint64_t failures_ = 0;
  // No verdict is possible before one of these counts is reached, whatever the other count does.
  std::uint64_t successes_needed_ = 0;
  std::uint64_t failures_needed_ = 0;
  bool done_ = false;
};

}  // namespace propsynth::smc
