#include "propsynth/smc/bayes_test.hpp"

#include <boost/math/special_functions/beta.hpp>

#include <cmath>
#include <numbers>

#include "in_doubles.hpp"

namespace propsynth::smc {
namespace {

/// Well above underflow.
constexpr double smallest_tail = 1e-200;
/// A term below this share changes no digit of a sum.
constexpr double negligible_term = 1e-17;

/// The logarithm of the regularised incomplete beta function.
double log_lower_tail(double a, double b, double x) {
  const double tail = boost::math::ibeta(a, b, x, InDoubles{});
  if (tail > smallest_tail) return std::log(tail);
  // Near underflow, sum the hypergeometric series of DLMF 8.17.8. This far out its terms shrink from the start.
  double sum = 1;
  double term = 1;
  for (std::uint64_t k = 0; term > sum * negligible_term; ++k) {
    term *= (a + b + static_cast<double>(k)) * x / (a + 1 + static_cast<double>(k));
    sum += term;
  }
  const auto log_gamma = [](double z) { return boost::math::lgamma(z, InDoubles{}); };
  const double log_beta = log_gamma(a) + log_gamma(b) - log_gamma(a + b);
  return a * std::log(x) + b * std::log1p(-x) - log_beta + std::log(sum / a);
}

/// The log odds that a Beta(a, b) variable is r or more. Neither tail is taken as the other's complement.
double log_odds_above(double a, double b, double r) { return log_lower_tail(b, a, 1 - r) - log_lower_tail(a, b, r); }

Verdict verdict_of(const Settings& settings, LogOdds odds) {
  const double bar = std::log(settings.threshold);
  if (odds.posterior > bar && odds.bayes_factor > bar) return Verdict::holds;
  if (odds.posterior < -bar && odds.bayes_factor < -bar) return Verdict::violated;
  return Verdict::undecided;
}

/// The least count from `from` that is `enough`, or one past `limit`. More must never be worse.
template <class Predicate>
std::uint64_t least_count(std::uint64_t from, std::uint64_t limit, Predicate enough) {
  std::uint64_t low = from;
  std::uint64_t high = from;
  for (std::uint64_t stride = 1; high <= limit && !enough(high); stride *= 2) {
    low = high + 1;
    high = std::min(high + stride, limit + 1);
  }
  while (low < high) {
    const std::uint64_t middle = low + (high - low) / 2;
    if (enough(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

}  // namespace

LogOdds log_odds(const Settings& settings, std::uint64_t samples, std::uint64_t satisfied) {
  const auto [a, b] = settings.prior;
  const double r = settings.probability;
  const double posterior =
      log_odds_above(a + static_cast<double>(satisfied), b + static_cast<double>(samples - satisfied), r);
  return {.posterior = posterior, .bayes_factor = posterior - log_odds_above(a, b, r)};
}

Evidence weigh(const Settings& settings, std::uint64_t samples, std::uint64_t satisfied) {
  const LogOdds odds = log_odds(settings, samples, satisfied);
  return {.verdict = samples < settings.least_samples ? Verdict::undecided : verdict_of(settings, odds),
          .samples = samples,
          .satisfied = satisfied,
          .log10_bayes_factor = odds.bayes_factor / std::numbers::ln10};
}

std::uint64_t samples_needed(const Settings& settings) {
  return least_count(1, std::uint64_t{1} << 40U, [&](std::uint64_t samples) {
    return weigh(settings, samples, samples).verdict == Verdict::holds;
  });
}

double probability_supported(Settings settings, std::uint64_t samples) {
  for (int hundredths = 99; hundredths > 0; --hundredths) {
    settings.probability = hundredths / 100.0;
    if (weigh(settings, samples, samples).verdict == Verdict::holds) return settings.probability;
  }
  return 0;
}

bool BayesTest::accepts() {
  if (successes_ < successes_needed_) return false;
  successes_needed_ = least_count(successes_, settings_.most_samples, [&](std::uint64_t successes) {
    return verdict_of(settings_, log_odds(settings_, successes + failures_, successes)) == Verdict::holds;
  });
  return successes_needed_ == successes_;
}

bool BayesTest::rejects() {
  if (failures_ < failures_needed_) return false;
  failures_needed_ = least_count(failures_, settings_.most_samples, [&](std::uint64_t failures) {
    return verdict_of(settings_, log_odds(settings_, successes_ + failures, successes_)) == Verdict::violated;
  });
  return failures_needed_ == failures_;
}

}  // namespace propsynth::smc
