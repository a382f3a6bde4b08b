#include <fmt/format.h>

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>

#include "cost_test.hpp"
#include "in_doubles.hpp"
#include "propsynth/error.hpp"
#include "propsynth/smc/bayes_test.hpp"

namespace propsynth::smc {
namespace {

using boost::math::ibeta;

Evidence with_verdict(Evidence evidence, bool holds, bool violated) {
  evidence.verdict = holds ? Verdict::holds : violated ? Verdict::violated : Verdict::undecided;
  return evidence;
}

/// Wald's sequential probability ratio test of r + δ against r − δ.
class WaldTest final : public Test {
 public:
  explicit WaldTest(const Settings& settings) : Test(settings) {
    const double r = settings.probability;
    const double delta = settings.indifference.value_or(std::min({0.02, r / 2, (1 - r) / 2}));
    if (delta >= std::min(r, 1 - r))
      throw InputError(fmt::format("an indifference of {} around {} reaches 0 or 1", delta, r));
    per_success_ = std::log((r + delta) / (r - delta));
    per_failure_ = std::log((1 - r - delta) / (1 - r + delta));
  }
  [[nodiscard]] Evidence evidence() const override { return with_verdict(Test::evidence(), accepts(), rejects()); }

 private:
  [[nodiscard]] double log_ratio() const {
    return static_cast<double>(successes_) * per_success_ + static_cast<double>(failures_) * per_failure_;
  }
  // With these bounds each error rate is sure to hold. Wald's slightly closer ones ensure only their sum.
  [[nodiscard]] bool accepts() const { return log_ratio() >= -std::log(settings_.beta); }
  [[nodiscard]] bool rejects() const { return log_ratio() <= std::log(settings_.alpha); }
  bool is_enough() override { return accepts() || rejects(); }

  double per_success_;
  double per_failure_;
};

/// The exact binomial test, on the side of r that the sample lies on.
class FixedTest final : public Test {
 public:
  using Test::Test;
  [[nodiscard]] Evidence evidence() const override {
    const double r = settings_.probability;
    const auto x = static_cast<double>(successes_);
    const auto y = static_cast<double>(failures_);
    const bool above = x >= r * (x + y);
    const double p = above ? ibeta(x, y + 1, r, InDoubles{}) : ibeta(y, x + 1, 1 - r, InDoubles{});
    Evidence evidence = with_verdict(Test::evidence(), above && p <= settings_.beta, !above && p <= settings_.alpha);
    evidence.p_value = p;
    return evidence;
  }
};

/// Has a verdict only if its interval lies on one side of r.
class Estimation final : public Test {
 public:
  using Test::Test;
  [[nodiscard]] Evidence evidence() const override {
    const Estimate found = estimate(settings_, samples(), successes_);
    return with_verdict(Test::evidence(), found.low >= settings_.probability, found.high < settings_.probability);
  }

 private:
  /// Zuliani, Platzer and Clarke (2010): until the interval around the posterior mean has enough of its mass.
  bool is_enough() override {
    if (settings_.method == Method::chernoff) return false;
    const double a = settings_.prior.a + static_cast<double>(successes_);
    const double b = settings_.prior.b + static_cast<double>(failures_);
    const double low = std::clamp(a / (a + b) - settings_.width / 2, 0.0, 1 - settings_.width);
    return ibeta(a, b, std::min(low + settings_.width, 1.0), InDoubles{}) - ibeta(a, b, low, InDoubles{}) >=
           settings_.confidence;
  }
};

double hoeffding_factor(const Settings& settings) { return std::log(2 / (1 - settings.confidence)) / 2; }

}  // namespace

std::uint64_t Settings::sample_limit() const {
  constexpr std::uint64_t usual_fixed = 1000;
  constexpr std::uint64_t generous = 100'000'000;
  if (fixed_samples) return *fixed_samples;
  switch (method) {
    case Method::bayes: return most_samples;
    case Method::fixed: return usual_fixed;
    case Method::chernoff: return static_cast<std::uint64_t>(std::ceil(4 * hoeffding_factor(*this) / (width * width)));
    default: return generous;
  }
}

Estimate estimate(const Settings& settings, std::uint64_t samples, std::uint64_t satisfied) {
  if (settings.method == Method::chernoff) {
    const double mean = static_cast<double>(satisfied) / static_cast<double>(samples);
    const double half = std::sqrt(hoeffding_factor(settings) / static_cast<double>(samples));
    return {mean, std::max(mean - half, 0.0), std::min(mean + half, 1.0)};
  }
  const double a = settings.prior.a + static_cast<double>(satisfied);
  const double b = settings.prior.b + static_cast<double>(samples - satisfied);
  const double mean = a / (a + b);
  if (settings.method == Method::interval && !settings.fixed_samples) {
    const double low = std::clamp(mean - settings.width / 2, 0.0, 1 - settings.width);
    return {mean, low, low + settings.width};
  }
  const double tail = (1 - settings.confidence) / 2;
  return {mean, boost::math::ibeta_inv(a, b, tail, InDoubles{}), 1 - boost::math::ibeta_inv(b, a, tail, InDoubles{})};
}

Evidence Test::evidence() const { return weigh(settings_, samples(), successes_); }

std::unique_ptr<Test> make_test(const Settings& settings) {
  switch (settings.method) {
    case Method::bayes: return std::make_unique<BayesTest>(settings);
    case Method::sprt: return std::make_unique<WaldTest>(settings);
    case Method::fixed: return std::make_unique<FixedTest>(settings);
    case Method::cost: return std::make_unique<CostTest>(settings);
    default: return std::make_unique<Estimation>(settings);
  }
}

}  // namespace propsynth::smc
