#include "cost_test.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>

#include "in_doubles.hpp"

namespace propsynth::smc {
namespace {

/// Outcomes less likely than e to this power add nothing to a mean.
constexpr double negligible_log_chance = -25;
// Runs of further samples are weighed up to this multiple of those so far, and of a few more while those are few.
constexpr std::uint64_t longest_run = 64;
constexpr std::uint64_t few_samples = 16;

/// The chance that the likelier verdict is wrong, under a Beta(a, b) posterior.
double risk(double a, double b, double r) {
  const double below = boost::math::ibeta(a, b, r, InDoubles{});
  return std::min(below, 1 - below);
}

/// Its mean over what `more` samples could show, which is beta-binomial.
double risk_after(double a, double b, double r, std::uint64_t more) {
  const auto m = static_cast<double>(more);
  const auto log_gamma = [](double z) { return boost::math::lgamma(z, InDoubles{}); };
  double log_chance = log_gamma(b + m) + log_gamma(a + b) - log_gamma(b) - log_gamma(a + b + m);
  double sum = 0;
  for (std::uint64_t successes = 0; successes <= more; ++successes) {
    const auto k = static_cast<double>(successes);
    if (log_chance > negligible_log_chance) sum += std::exp(log_chance) * risk(a + k, b + m - k, r);
    if (successes < more) log_chance += std::log((m - k) * (a + k) / ((k + 1) * (b + m - k - 1)));
  }
  return sum;
}

}  // namespace

bool CostTest::is_enough() {
  if (samples() < next_look_) return false;
  const double a = settings_.prior.a + static_cast<double>(successes_);
  const double b = settings_.prior.b + static_cast<double>(failures_);
  const double now = risk(a, b, settings_.probability);
  const double worth = now * settings_.cost_ratio;
  for (std::uint64_t more = 1; static_cast<double>(more) < worth && more <= longest_run * (samples() + few_samples);
       more *= 2) {
    if ((now - risk_after(a, b, settings_.probability, more)) * settings_.cost_ratio <= static_cast<double>(more))
      continue;
    next_look_ = samples() + more / 4;
    return false;
  }
  return true;
}

Evidence CostTest::evidence() const {
  Evidence evidence = Test::evidence();
  const double below =
      boost::math::ibeta(settings_.prior.a + static_cast<double>(successes_),
                         settings_.prior.b + static_cast<double>(failures_), settings_.probability, InDoubles{});
  evidence.verdict = below < 0.5 ? Verdict::holds : Verdict::violated;
  return evidence;
}

}  // namespace propsynth::smc
