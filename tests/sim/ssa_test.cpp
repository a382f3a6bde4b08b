#include "jumps.hpp"

namespace propsynth::sim {
namespace {

Sbml birth_and_death() { return Sbml().species("X", 0).reaction({}, {{"X", 1}}, "6").reaction({{"X", 1}}, {}, "2*X"); }

/// By Dvoretzky, Kiefer and Wolfowitz, a right engine strays this far for fewer than one seed in 10,000.
void expect_distribution(const Sbml& sbml, double time, const std::function<double(int)>& chance) {
  constexpr std::uint64_t count = 8000;
  const std::vector<double> values =
      collect(*jump_engine(sbml.read()), {.count = count, .views = {{{time}, {"X"}}}}).values;
  double gap = 0;
  for (int n = 0; n <= 20; ++n) {
    gap += static_cast<double>(std::ranges::count(values, n)) / count - chance(n);
    EXPECT_NEAR(gap, 0, 0.025) << "up to " << n;
  }
}

double factorial(int n) { return std::tgamma(n + 1); }

TEST(Ssa, BirthAndDeathGiveAPoissonDistribution) {
  for (const double time : {0.3, 5.0}) {
    const double mean = -3 * std::expm1(-2 * time);
    expect_distribution(birth_and_death(), time,
                        [&](int n) { return std::exp(-mean) * std::pow(mean, n) / factorial(n); });
  }
}

TEST(Ssa, CompetingDecaysGiveABinomialDistribution) {
  const Sbml sbml =
      Sbml().species("A", 20).species("X", 0).reaction({{"A", 1}}, {}, "3*A").reaction({{"A", 1}}, {{"X", 1}}, "A");
  const double p = -std::expm1(-2) / 4;
  expect_distribution(sbml, 0.5, [&](int n) {
    return factorial(20) / factorial(n) / factorial(20 - n) * std::pow(p, n) * std::pow(1 - p, 20 - n);
  });
}

TEST(Ssa, ADimerisationCountsPairsAndLeavesAnOddMolecule) {
  // Five molecules make ten pairs, and three make three.
  const double five = std::exp(-10 * 0.2);
  const double three = 10.0 / 7 * (std::exp(-3 * 0.2) - five);
  std::map<int, double> chances{{5, five}, {3, three}, {1, 1 - five - three}};
  expect_distribution(Sbml().species("X", 5).reaction({{"X", 2}}, {}, "X*(X - 1)/2"), 0.2,
                      [&](int n) { return chances[n]; });
}

TEST(Ssa, AnEnzymeConservesItselfAndItsSubstrateUntilAllIsProduct) {
  Sbml sbml = Sbml().species("E", 4).species("S", 30).species("C", 0).species("P", 0);
  sbml.reaction({{"E", 1}, {"S", 1}}, {{"C", 1}}, "E*S - 2*C").reaction({{"C", 1}}, {{"E", 1}, {"P", 1}}, "C");
  const auto run =
      collect(*jump_engine(sbml.read()), {.count = 20, .views = {{model::Grid{50, 51}.times(), {"E", "S", "C", "P"}}}});
  EXPECT_EQ(std::ranges::min(run.values), 0);
  for (std::size_t sample = 0; sample < 20; ++sample) {
    for (std::size_t k = 0; k < run.points; ++k) {
      const auto count = [&](std::size_t column) { return run.curve(sample, column)[k]; };
      ASSERT_EQ(count(0) + count(2), 4);
      ASSERT_EQ(count(1) + count(2) + count(3), 30);
    }
    EXPECT_EQ(run.curve(sample, 3).back(), 30);
  }
}

TEST(Ssa, RatesFollowWhatAnEventAssigns) {
  Sbml sbml = Sbml().species("X", 0).parameter("k", 1).reaction({{"X", 1}}, {}, "k*X");
  sbml.event("time >= 1", {{"X", "40"}}).event("time >= 1.5", {{"k", "3"}});
  expect_moments(sbml.read(), "X", 1.75, binomial(40, std::exp(-0.5 - 0.75)));
}

TEST(Ssa, AnEventFiresAtTheJumpThatTriggersIt) {
  Sbml sbml = Sbml().species("X", 0).parameter("k", 2).parameter("when", 0).reaction({}, {{"X", 1}}, "k");
  const model::Model model = sbml.event("X >= 8", {{"k", "0"}, {"when", "time"}}).read();
  expect_moments(model, "X", 50, {8, 0});
  expect_moments(model, "when", 50, {8.0 / 2, 8.0 / 4});  // The sum of eight exponential waits.
}

TEST(Ssa, ASampleDependsOnItsSeedAndPurposeButNotOnHowItIsAskedFor) {
  const model::Model model = birth_and_death().read();
  const auto engine = jump_engine(model);
  Request request{.count = 100, .views = {{{2}, {"X"}}}};
  const std::vector<double> all = collect(*engine, request).values;
  const auto some = collect(*engine, {.first = 37, .count = 63, .views = {{model::Grid{8, 33}.times(), {"X"}}}});
  for (std::size_t sample = 37; sample < 100; ++sample) EXPECT_EQ(some.curve(sample - 37, 0)[8], all[sample]);
  EXPECT_NE(collect(*jump_engine(model, {.seed = 2}), request).values, all);
  request.purpose = Purpose::certify;
  EXPECT_NE(collect(*engine, request).values, all);
}

}  // namespace
}  // namespace propsynth::sim
