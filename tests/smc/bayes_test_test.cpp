#include "propsynth/smc/bayes_test.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace propsynth::smc {
namespace {

TEST(BayesTest, MatchesReferenceOdds) {
  struct Case {
    std::uint64_t samples, satisfied;
    Settings settings;
    double odds, factor;
  };
  for (const Case& c : {Case{23, 23, {}, 11.5366, 103.829}, Case{100, 80, {}, 0.000925528, 0.00832976},
                        Case{50, 49, {.prior = {0.5, 0.5}}, 66.2098, 257.028},
                        Case{30, 20, {.probability = 0.5, .prior = {2, 5}}, 7.23096, 58.8807}}) {
    const LogOdds odds = log_odds(c.settings, c.samples, c.satisfied);
    EXPECT_NEAR(odds.posterior, std::log(c.odds), 1e-5);
    EXPECT_NEAR(odds.bayes_factor, std::log(c.factor), 1e-5);
  }
}

TEST(BayesTest, FarTailsMatchClosedForms) {
  for (const std::uint64_t n : {1000, 4300, 4400, 10'000, 50'000'000}) {
    const auto m = static_cast<double>(n);
    EXPECT_NEAR(log_odds({}, n, n).posterior / (-(m + 1) * std::log(0.9)), 1, 1e-7);
    EXPECT_NEAR(log_odds({}, n, 0).posterior / ((m + 1) * std::log(0.1)), 1, 1e-7);
    // With one failure, the lower tail is r^n (n + 1 - n r).
    EXPECT_NEAR(log_odds({}, n, n - 1).posterior / -(m * std::log(0.9) + std::log(m + 1 - m * 0.9)), 1, 1e-7);
  }
}

TEST(BayesTest, OddsAreFiniteAndRiseWithSuccesses) {
  double previous = -HUGE_VAL;
  for (std::uint64_t satisfied = 0; satisfied <= 5'000'000; satisfied += 5000) {
    const double odds = log_odds({}, 5'000'000, satisfied).posterior;
    ASSERT_TRUE(std::isfinite(odds) && odds > previous) << satisfied;
    previous = odds;
  }
}

TEST(BayesTest, AVerdictNeedsBothOddsAndEnoughSamples) {
  EXPECT_EQ(weigh({}, 63, 63).verdict, Verdict::undecided);
  EXPECT_EQ(weigh({}, 64, 64).verdict, Verdict::holds);
  EXPECT_EQ(weigh({}, 64, 0).verdict, Verdict::violated);
  const Evidence factor_only = weigh({}, 64, 62);
  EXPECT_GT(factor_only.log10_bayes_factor, 2);
  EXPECT_EQ(factor_only.verdict, Verdict::undecided);
}

TEST(SequentialTest, StopsAtTheFirstSampleThatGivesAVerdict) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 100; ++trial) {
    const Settings settings{.probability = trial % 2 == 0 ? 0.9 : 0.6, .most_samples = 600};
    std::bernoulli_distribution outcome(settings.probability + (trial - 50) / 500.0);
    BayesTest test(settings);
    for (std::uint64_t samples = 1, satisfied = 0; !test.done(); ++samples) {
      const bool success = outcome(random);
      satisfied += success ? 1 : 0;
      test.add(success);
      ASSERT_EQ(test.done(), samples == 600 || weigh(settings, samples, satisfied).verdict != Verdict::undecided);
    }
  }
}

TEST(SequentialTest, GivesUpAtTheCap) {
  BayesTest test(Settings{});
  for (int i = 1; i <= 20'000; ++i) test.add(i % 10 != 0);
  EXPECT_EQ(test.evidence().verdict, Verdict::undecided);
  EXPECT_EQ(test.evidence().samples, 10'000U);
}

TEST(SequentialTest, TakesExactlyAFixedNumberOfSamples) {
  BayesTest test(Settings{.fixed_samples = 20'000});
  while (!test.done()) test.add(true);
  EXPECT_EQ(test.evidence(), weigh({}, 20'000, 20'000));
}

}  // namespace
}  // namespace propsynth::smc
