#include <gtest/gtest.h>

#include <numeric>

#include "logic/observed.hpp"
#include "logic/random_formula.hpp"
#include "propsynth/error.hpp"
#include "propsynth/features/rounding.hpp"
#include "propsynth/features/sampling.hpp"
#include "propsynth/logic/print.hpp"
#include "synth/budget.hpp"
#include "synth/fit/anneal.hpp"
#include "synth/fit/pool_monitor.hpp"

namespace propsynth::synth {
namespace {

TEST(PoolMonitor, AgreesWithSingleSamplesOnRandomFormulas) {
  const model::Grid grid{.time = 100, .points = 101};
  const auto& columns = logic::RandomFormulas::columns;
  logic::RandomFormulas formulas(7);
  const Profile profile{.typical = std::vector<double>(grid.points), .size = 4};
  Pool pool(grid, 2 * block_size, profile);
  std::vector<logic::Observed> singles;
  for (std::size_t sample = 0; sample < pool.samples(); ++sample) {
    std::vector<double> curve{0};
    while (curve.size() < grid.points) curve.push_back(formulas.below(4) == 0 ? formulas.below(7) - 2 : curve.back());
    if (sample == 70) curve.back() = std::nan("");
    pool.set(sample, {curve});
    singles.push_back({grid.times(), {{columns[0], curve}, {columns[1], curve}, {columns[2], curve}}});
  }
  pool.seal();

  PoolMonitor monitor(pool);
  int mixed = 0;
  for (int trial = 0; trial < 600; ++trial) {
    logic::Formula formula = formulas.formula(3);
    if (trial % 3 == 0) formula = logic::until(logic::band(-1, "A", formulas.below(6)), {trial % 4 * 1.5, 9}, formula);
    if (reach(formula) > grid.time) continue;
    monitor.adopt(formula);
    const std::array words{monitor.satisfied(0), monitor.satisfied(1)};
    int count = 0;
    for (std::size_t sample = 0; sample < pool.samples(); ++sample) {
      const bool expected = sample != 70 && holds(formula, singles[sample].sampled());
      ASSERT_EQ(words.at(sample / block_size) >> sample % block_size & 1U, expected) << logic::print(formula);
      count += expected ? 1 : 0;
    }
    mixed += count > 0 && count < 127;
  }
  EXPECT_GT(mixed, 100);
}

TEST(Anneal, LeavesALocalMinimumAndStaysFeasible) {
  struct {
    static int neighbour(int state, Random& random) { return state + (random() % 2 == 0 ? 1 : -1); }
    static double loss(int state) { return state == 0 ? -1 : -0.25 * state; }
    static bool feasible(int state) { return state >= 0 && state <= 12; }
  } problem;
  Random random(1);
  EXPECT_EQ(anneal(problem, 0, {.moves = 2000, .hottest = 1, .coldest = 0.01}, random), 12);
}

TEST(Rounding, IsOutwardAndShort) {
  EXPECT_EQ(round_down(0.3, 0.1), 0.3);
  EXPECT_EQ(round_up(0.3, 0.1), 0.3);
  EXPECT_EQ(round_up(0.1 + 0.2, 0.01), 0.31);
  EXPECT_EQ(round_down(-452'817, 4000), -453'000);
  EXPECT_EQ(features::round_time_up(2100), 2500);
  EXPECT_EQ(features::round_time_down(0.00099), 0.0008);
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const double value = (uniform(random) - 0.5) * std::pow(10, 200 * uniform(random) - 100);
    const double resolution = std::abs(value) * std::pow(10, 1 - 5 * uniform(random));
    EXPECT_LE(round_down(value, resolution), value);
    EXPECT_GE(round_up(value, resolution), value);
    EXPECT_LE(round_up(value, resolution) - round_down(value, resolution), 1.000001 * resolution);
  }
}

TEST(Margins, ScaleWithTheClaim) {
  EXPECT_EQ(pool_size({}, 12), 1024);
  EXPECT_GE(pool_size({}, 40), 2000);
  EXPECT_GE(pool_size({.probability = 0.99}, 12), 10'000);
  EXPECT_DOUBLE_EQ(make_budget({.probability = 0.99}, {}, 0, false).certification.probability, 0.996);
  EXPECT_THROW(pool_size({.probability = 1 - 1e-15}, 12), InputError);
  // The odds of P >= 0.98 pass 100 while a binomial(1025, 0.02) is at most f with probability under 1/101:
  // that is 0.0078 for f = 10 and 0.0159 for f = 11.
  EXPECT_EQ(most_failures({}, 1024), 10);
}

TEST(Margins, GiveUpAPoolAsSoonAsItsFailuresAreClearlyTooMany) {
  const Budget budget = make_budget({}, {}, 0, 0);
  EXPECT_FALSE(budget.will_be_exceeded(4, 1));
  EXPECT_TRUE(budget.will_be_exceeded(8, 3));
  EXPECT_FALSE(budget.will_be_exceeded(300, 3));
  EXPECT_FALSE(budget.will_be_exceeded(1024, 10));
  EXPECT_TRUE(budget.will_be_exceeded(1024, 11));
}

TEST(Chunks, BoundMemoryAndCoverEverySpecies) {
  std::vector<features::Probe> probes(1400);
  for (std::size_t i = 0; i < probes.size(); i += 10) probes[i].grid = {.time = 5, .points = 2001};
  std::vector<std::size_t> seen;
  for (const std::vector<std::size_t>& chunk : features::chunks(probes, 1024)) {
    std::size_t points = 0;
    for (const std::size_t i : chunk) points += probes[i].grid.points;
    EXPECT_LT(points * 1024 * sizeof(float), 1.1e9);
    seen.insert(seen.end(), chunk.begin(), chunk.end());
  }
  std::vector<std::size_t> all(probes.size());
  std::iota(all.begin(), all.end(), 0);
  EXPECT_TRUE(std::ranges::is_permutation(seen, all));
  EXPECT_THROW(features::chunks(probes, 1'000'000), InputError);
}

}  // namespace
}  // namespace propsynth::synth
