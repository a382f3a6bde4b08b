#include "propsynth/features/horizon.hpp"

#include <gmock/gmock.h>

#include <numbers>

#include "propsynth/error.hpp"
#include "support/closed_form_population.hpp"
#include "support/only_arm.hpp"

namespace propsynth::features {
namespace {

using support::ClosedFormPopulation;
using ::testing::AllOf;
using ::testing::Ge;
using ::testing::Le;

auto between(double low, double high) { return AllOf(Ge(low), Le(high)); }

ClosedFormPopulation::Form rise(double time_constant) {
  return [=](double t, double a, double b) { return a * -std::expm1(-b * t / time_constant); };
}

double sine(double t, double a, double b) { return a * (2 + std::sin(2 * std::numbers::pi * b * t / 10)); }

model::Grid grid_for(const ClosedFormPopulation::Form& form, double longest_step = HUGE_VAL,
                     const GridOptions& given = {}) {
  ClosedFormPopulation population({{"x", form}});
  population.longest_step = longest_step;
  return choose_grid(only_arm(population), std::vector<std::string>{"x"}, given);
}

TEST(Horizon, IsAFewTimeConstantsOnAnyScale) {
  for (const double scale : {1e-4, 0.3, 7.0, 5e6}) {
    const model::Grid grid = grid_for(rise(scale));
    EXPECT_THAT(grid.time / scale, between(5, 10)) << scale;
    EXPECT_EQ(grid.points, 201);
  }
}

TEST(Horizon, IsAFewPeriods) { EXPECT_THAT(grid_for(sine, 0.1).time, between(30, 60)); }

TEST(Horizon, WaitsForALateDose) {
  const auto dosed = [](double t, double a, double) { return a * (1 - std::exp(-t)) + (t < 500 ? 0 : 0.5); };
  EXPECT_THAT(grid_for(dosed).time, between(600, 1500));
}

TEST(Horizon, DoesNotWaitForASlowLeak) {
  const auto leaking = [](double t, double a, double) { return a * (std::exp(-t / 1e7) - std::exp(-t)); };
  EXPECT_THAT(grid_for(leaking).time, between(5, 10));
}

TEST(Horizon, FollowsADriftToAnotherLevel) {
  const auto drifting = [](double t, double a, double b) {
    return a * (std::exp(-t) + 0.02 + 0.07 * rise(1000)(t, 1, b));
  };
  const HorizonChoice choice =
      choose_horizons(only_arm(ClosedFormPopulation({{"x", drifting}})), std::vector<std::string>{"x"}).columns[0];
  EXPECT_THAT(choice.grid.time, between(3000, 10'000));
  EXPECT_THAT(choice.second.value().time, between(4, 12));
}

TEST(Horizon, PassesOverASmallFirstStage) {
  const auto staged = [](double t, double a, double b) { return 0.1 * rise(1)(t, a, b) + rise(1e4)(t, a, b); };
  EXPECT_THAT(grid_for(staged).time, between(4e4, 1e5));
}

TEST(Horizon, DoesNotSqueezeAnEarlyPeakToShareAHorizon) {
  const auto peak = [](double t, double a, double) { return a * t / std::pow(1 + t / 2, 2.5); };
  const ClosedFormPopulation population({{"peak", peak}, {"slow", rise(40)}});
  EXPECT_THAT(choose_horizons(only_arm(population), std::vector<std::string>{"peak", "slow"}).columns[0].grid.time,
              between(30, 100));
}

TEST(Horizon, ShowsOneSpikeIfNoGridCouldResolveSeveral) {
  const auto beats = [](double t, double a, double) {
    return a * std::exp(-std::pow((std::fmod(t, 10) - 1) / 0.004, 2));
  };
  const model::Grid grid = grid_for(beats, 0.001);
  EXPECT_THAT(grid.time, between(2, 9));
}

TEST(Horizon, DoesNotSqueezeTheBulkForATail) {
  const auto tailed = [](double t, double a, double b) { return rise(1)(t, a, b) + 0.1 * rise(40)(t, a, b); };
  EXPECT_THAT(grid_for(tailed).time, between(10, 80));
}

TEST(Horizon, ShowsOnlyTheFirstDoublingsOfAnExponential) {
  EXPECT_THAT(grid_for([](double t, double a, double) { return a * std::exp(t / 1000); }).time, between(1000, 8000));
}

TEST(Horizon, TakesNeitherRoundingErrorNorAHighPowerForATimeScale) {
  EXPECT_EQ(grid_for([](double t, double, double) { return t > 1e-3 ? t * t : t > 0 ? 1e-24 : 0; }).time, 100);
  EXPECT_EQ(grid_for([](double t, double, double) { return std::pow(t, 6); }).time, 100);
}

TEST(Horizon, FollowsTheSamplesWhenTheNominalModelRests) {
  const auto relaxing = [](double t, double a, double) { return 1 + (a - 1) * std::exp(-t / 2000); };
  EXPECT_THAT(grid_for(relaxing).time, between(8000, 20'000));
}

TEST(Horizon, IgnoresSolverNoise) {
  EXPECT_EQ(grid_for([](double t, double, double) { return 5 + 1e-9 * std::sin(1e3 * t); }).time, 100);
}

TEST(Horizon, EndsBeforeAFailure) {
  ClosedFormPopulation population({{"x", rise(100)}});
  population.fails_at = [](double) { return 50; };
  const std::vector<std::string> columns{"x"};
  EXPECT_THAT(choose_grid(only_arm(population), columns).time, between(25, 45));
  population.fails_at = [](double) { return 0; };
  EXPECT_THROW(choose_grid(only_arm(population), columns), AnalysisError);
}

TEST(Horizon, EndsWhereASampleWouldTakeTooMuchWork) {
  ClosedFormPopulation population({{"x", rise(300)}});
  population.longest_step = 1;
  const std::vector<std::string> columns{"x"};
  EXPECT_GT(choose_grid(only_arm(population), columns).time, 1000);
  // That allows 1,000 steps, of which about 550 are spent before they reach their full length at time 33.
  population.step_cost = 250'000;
  const HorizonChoice choice = choose_horizons(only_arm(population), columns).columns[0];
  EXPECT_THAT(choice.grid.time, between(300, 500));
  EXPECT_EQ(choice.furthest, choice.grid.time);
}

TEST(Horizon, IsSharedOnlyBetweenSimilarTimeScales) {
  const ClosedFormPopulation population({{"a", rise(1)},
                                         {"b", rise(2)},
                                         {"slow", rise(1000)},
                                         {"clock", [](double t, double a, double) { return a * t; }},
                                         {"flat", [](double, double a, double) { return a; }}});
  const std::vector<std::string> columns{"a", "b", "slow", "clock", "flat"};
  std::vector<model::Grid> grids;
  for (const HorizonChoice& choice : choose_horizons(only_arm(population), columns).columns)
    grids.push_back(choice.grid);
  EXPECT_THAT(grids[0].time, between(10, 20));
  EXPECT_THAT(grids[2].time, between(5000, 10'000));
  for (const int i : {1, 3, 4}) EXPECT_EQ(grids[i], grids[0]) << columns[i];
  EXPECT_EQ(choose_grid(only_arm(population), columns), grids[0]);
}

TEST(Horizon, RefinesTheGridUntilAPeakIsSeen) {
  const auto spike = [](double t, double, double) { return std::exp(-std::pow((t - 3.27) / 0.3, 2)); };
  const model::Grid grid = grid_for(spike, 0.05, {.time = 100});
  EXPECT_EQ(grid.time, 100);
  EXPECT_EQ(grid.points, 1001);
  EXPECT_EQ(grid_for(spike, 0.05, {.time = 100, .points = 51}).points, 51);
}

}  // namespace
}  // namespace propsynth::features
