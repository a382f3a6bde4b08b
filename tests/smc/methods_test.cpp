#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "propsynth/smc/bayes_test.hpp"

namespace propsynth::smc {
namespace {

struct Record {
  double holds = 0;
  double violated = 0;
  double samples = 0;
  double covered = 0;
};

/// Shares and means over many tests of a coin.
Record toss(const Settings& settings, double truth, int runs = 400) {
  std::mt19937_64 random(7);
  Record record;
  for (int run = 0; run < runs; ++run) {
    const std::unique_ptr<smc::Test> test = make_test(settings);
    while (!test->done()) test->add(static_cast<double>(random() >> 11U) * 0x1p-53 < truth);
    const Evidence evidence = test->evidence();
    const Estimate found = estimate(settings, evidence.samples, evidence.satisfied);
    record.holds += (evidence.verdict == Verdict::holds ? 1.0 : 0.0) / runs;
    record.violated += (evidence.verdict == Verdict::violated ? 1.0 : 0.0) / runs;
    record.samples += static_cast<double>(evidence.samples) / runs;
    record.covered += (found.low <= truth && truth <= found.high ? 1.0 : 0.0) / runs;
  }
  return record;
}

TEST(Methods, TheBayesFactorRarelyErrs) {
  EXPECT_LT(toss({}, 0.85).holds, 0.01);
  EXPECT_EQ(toss({}, 0.97).violated, 0);
}

TEST(Methods, WaldsTestKeepsBothErrorRatesAndTakesThePredictedSamples) {
  const Settings settings{.probability = 0.5, .method = Method::sprt, .alpha = 0.1, .beta = 0.02, .indifference = 0.05};
  const Record above = toss(settings, 0.55, 4000);
  EXPECT_THAT(above.violated, testing::AllOf(testing::Gt(0.07), testing::Lt(0.105)));
  EXPECT_LT(toss(settings, 0.45, 4000).holds, 0.024);
  // A walk between -12 and +20 with a drift of 0.1 a step.
  EXPECT_NEAR(above.samples, (20 * 0.9115 - 12 * 0.0885) / 0.1, 6);
}

TEST(Methods, AFixedSampleHasAnExactPValue) {
  const Settings settings{.probability = 0.5, .fixed_samples = 10, .method = Method::fixed};
  for (const auto& [successes, p] : {std::pair(10, 1.0), {9, 11.0}, {2, 56.0}, {0, 1.0}}) {
    const std::unique_ptr<smc::Test> test = make_test(settings);
    for (int i = 0; i < 10; ++i) test->add(i < successes);
    EXPECT_NEAR(test->evidence().p_value.value(), p / 1024, 1e-12);
    EXPECT_EQ(test->evidence().verdict, successes == 10  ? Verdict::holds
                                        : successes == 0 ? Verdict::violated
                                                         : Verdict::undecided);
  }
  EXPECT_LT(toss({.method = Method::fixed, .beta = 0.05}, 0.9, 2000).holds, 0.06);
}

TEST(Methods, EstimatesCoverTheTruth) {
  const Record bayes = toss({.method = Method::interval, .width = 0.1}, 0.58);
  EXPECT_GT(bayes.covered, 0.92);
  EXPECT_NEAR(bayes.samples, 4 * 1.96 * 1.96 * 0.58 * 0.42 / 0.01, 10);
  const Record chernoff = toss({.method = Method::chernoff, .width = 0.1}, 0.58);
  EXPECT_GT(chernoff.covered, 0.97);
  EXPECT_NEAR(chernoff.samples, 738, 1e-6);
}

TEST(Methods, CostBasedStoppingBeatsEveryFixedSizeOnItsPrior) {
  constexpr double ratio = 2000;
  const auto mean_cost = [&](std::optional<std::uint64_t> size) {
    double cost = 0;
    for (int k = 0; k < 40; ++k) {
      const double truth = (k + 0.5) / 40;
      const Record record =
          toss({.probability = 0.5, .fixed_samples = size, .method = Method::cost, .cost_ratio = ratio}, truth, 20);
      cost += (record.samples + ratio * (truth > 0.5 ? record.violated : record.holds)) / 40;
    }
    return cost;
  };
  const double sequential = mean_cost(std::nullopt);
  for (const std::uint64_t size : {11, 51, 201}) EXPECT_LT(sequential, mean_cost(size)) << size;
}

TEST(Methods, SayHowManySamplesAClaimNeeds) {
  // The posterior odds after n successes are 0.9^-(n + 1) - 1.
  EXPECT_EQ(samples_needed({.least_samples = 1}), 43);
  EXPECT_EQ(probability_supported({.least_samples = 1}, 6), 0.51);
}

/// The table of docs/statistics.md.
TEST(Methods, SamplesGrowAsTheClaimNearsTheTruth) {
  const std::pair<const char*, Settings> columns[] = {{"bayes", {}},
                                                      {"prior 0.5,0.5", {.prior = {0.5, 0.5}}},
                                                      {"prior 9,1", {.prior = {9, 1}}},
                                                      {"threshold 10000", {.threshold = 1e4}},
                                                      {"sprt", {.method = Method::sprt}}};
  for (const auto& [truth, claims] :
       {std::pair(0.58, std::array{0.3, 0.5, 0.55, 0.7, 0.9}), {0.93, {0.5, 0.8, 0.9, 0.95, 0.99}}}) {
    std::vector<double> usual;
    for (const double& claim : claims) {
      std::string row = fmt::format("| {} | {} |", truth, claim);
      for (auto [name, settings] : columns) {
        settings.probability = claim;
        const Record record = toss(settings, truth, 200);
        EXPECT_LT(truth > claim ? record.violated : record.holds, 0.05) << name << row;
        if (usual.size() < std::size_t(&claim - claims.data()) + 1) usual.push_back(record.samples);
        row += fmt::format(" {:.0f} |", record.samples);
      }
      RecordProperty(fmt::format("row_{}_{}", truth, claim), row);
    }
    EXPECT_GT(usual[2], 5 * usual[0]);
  }
}

}  // namespace
}  // namespace propsynth::smc
