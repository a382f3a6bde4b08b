#include <tbb/task_arena.h>

#include "runs.hpp"

namespace propsynth::sim {
namespace {

Sbml dosed_oscillator() {
  return Sbml()
      .variable("x", 1, "1 + x^2.2 * y - 4 * x")
      .variable("y", 3, "3 * x - x^2.2 * y + exp(-time)")
      .event("x > 2", {{"y", "0.9 * y"}}, {.delay = "0.1"});
}

TEST(Engine, NoResultDependsOnTheNumberOfLanes) {
  const Sbml delayed = Sbml().variable("x", 1, "-sin(delay(x, 1))");
  for (const auto& [sbml, column] : {std::pair(dosed_oscillator(), "x"), {robertson(), "B"}, {delayed, "x"}}) {
    const model::Model model = sbml.read();
    const Request request{.count = 19, .views = {{.times = {0, 3, 11}, .columns = {column}, .is_whole = true}}};
    const model::Trajectories usual = collect(engine_for(model, {}), request);
    for (const std::size_t lanes : {1, 3, 8}) {
      const model::Trajectories run = collect(engine_for(model, {}, {.lanes = lanes}), request);
      EXPECT_EQ(run.values, usual.values) << lanes;
      for (std::size_t sample = 0; sample < run.samples; ++sample)
        EXPECT_EQ(run.spline(sample, 0).at(7.3), usual.spline(sample, 0).at(7.3)) << lanes;
    }
  }
}

TEST(Engine, SolvesRobertsonsProblem) {
  // Hairer and Wanner's values at t = 40.
  const auto run = nominal(robertson(), {"A", "B"}, {40});
  EXPECT_NEAR(run.values[0], 0.7158270687, 1e-7);
  EXPECT_NEAR(run.values[1], 9.185534765e-6, 1e-12);
}

TEST(Engine, DefaultTolerancesKeepTheirPromise) {
  const std::vector<std::pair<Sbml, std::vector<std::string>>> cases{{robertson(), {"A", "B", "C"}},
                                                                     {dosed_oscillator(), {"x"}}};
  for (const auto& [sbml, columns] : cases) {
    const std::vector<double> times = model::Grid{40, 201}.times();
    const auto found = samples(sbml, 16, columns, times);
    const auto exact = samples(sbml, 16, columns, times, {.rtol = 1e-11});
    for (std::size_t curve = 0; curve < 16 * columns.size(); ++curve) {
      const auto expected = exact.curve(0, curve);
      const double size = std::ranges::max(expected);
      for (std::size_t k = 0; k < times.size(); ++k) ASSERT_NEAR(found.curve(0, curve)[k], expected[k], 1e-4 * size);
    }
  }
}

TEST(Engine, ASampleIsTheSameInAnyLaneOnAnyThreadAndBackend) {
  for (const Sbml& sbml : {robertson().variable("x", 1, "-x"), dosed_oscillator()}) {
    const model::Model model = sbml.read();
    const auto engine = engine_for(model, {});
    Request request{.count = 75, .views = {{model::Grid{20, 11}.times(), {"x"}}}};
    const auto all = collect(engine, request);
    for (const int threads : {1, 3})
      EXPECT_EQ(tbb::task_arena(threads).execute([&] { return collect(engine, request); }).values, all.values);
    EXPECT_EQ(collect(engine_for(model, {}, {.is_interpreted = true}), request).values, all.values);
    request.count = 1;
    for (request.first = 0; request.first < 9; ++request.first) {
      EXPECT_THAT(collect(engine, request).values, ::testing::ElementsAreArray(all.curve(request.first, 0)));
    }
  }
}

TEST(Engine, ASampleThatBlowsUpCostsOnlyItself) {
  const auto run = samples(Sbml().variable("x", 1, "x^2"), 40, {"x"}, {0, 0.5, 1});
  for (std::size_t i = 0; i < run.samples; ++i) {
    const auto x = run.curve(i, 0);
    EXPECT_EQ(run.failed(i), x[0] > 1);
    EXPECT_EQ(std::isnan(x[2]), x[0] > 1);
    EXPECT_NEAR(x[1], 1 / (1 / x[0] - 0.5), 1e-3);
  }
}

TEST(Engine, ASampleThatTurnsStiffIsHandedToTheStiffStepper) {
  const Sbml sbml = Sbml().parameter("u", 0).variable("x", 1, "piecewise(1e9, u > 0.97, 1) * (2 - x)");
  const auto run = samples(sbml, 200, {"u", "x"}, {10}, {.spreads = {{"u", Range{0, 1}}}});
  EXPECT_GT(std::ranges::count_if(run.values, [](double value) { return value > 0.97 && value < 1; }), 0);
  for (std::size_t i = 0; i < run.samples; ++i) EXPECT_NEAR(run.curve(i, 1)[0], 2, 1e-3);
}

TEST(Engine, NamesTheVariableThatFails) {
  EXPECT_THAT(nominal(Sbml().variable("x", 1, "sqrt(2 - time)"), {"x"}, {3}).failures[0],
              ::testing::ContainsRegex("at time 2, .* x "));
}

TEST(Engine, StopsWhenTheObserverSaysSo) {
  const auto engine = engine_for(robertson().read(), {});
  std::uint64_t seen = 0;
  engine.run({.count = 1'000'000'000, .views = {{{1}, {"A"}}}}, [&](const Batch& views) {
    const model::Trajectories& batch = views.front();
    return [&] {
      EXPECT_EQ(batch.first, seen);
      seen += batch.samples;
      return seen < 100;
    };
  });
  EXPECT_LT(seen, 200);
}

TEST(Engine, ExploresEveryTimeScale) {
  const Path path = engine_for(robertson().read(), {}).explore({.horizon = 1e11, .columns = {"B"}});
  EXPECT_EQ(path.end, Path::End::horizon);
  EXPECT_NEAR(std::ranges::max(path.curves[0]), 3.6487e-5, 1e-8);
  EXPECT_EQ(engine_for(dosed_oscillator().read(), {}).explore({.horizon = 1e11, .most_steps = 500}).end,
            Path::End::step_limit);
}

TEST(Engine, OneIntegrationServesEveryView) {
  const auto engine = engine_for(Sbml().variable("x", 1, "-x").parameter("k", 7).read(), {.vary = 0});
  const Request request{.count = 5, .views = {{{0, 1}, {"k", "x"}}, {{0.5, 2}, {"x", "k"}}}};
  engine.run(request, [](const Batch& batch) -> InOrder {
    const auto near = [](double value) { return ::testing::DoubleNear(value, 1e-4); };
    EXPECT_THAT(batch[0].curve(4, 0), ::testing::ElementsAre(7, 7));
    EXPECT_THAT(batch[0].curve(4, 1), ::testing::ElementsAre(1, near(std::exp(-1))));
    EXPECT_THAT(batch[1].curve(4, 0), ::testing::ElementsAre(near(std::exp(-0.5)), near(std::exp(-2))));
    EXPECT_THAT(batch[1].curve(4, 1), ::testing::ElementsAre(7, 7));
    return {};
  });
}

TEST(Engine, ASpikeBeforeTheFirstObservationExcusesNoErrorAfterIt) {
  const Sbml spike = Sbml().variable("u", 1, "-u").variable("x", 0, "u - 2 * x");
  const model::Grid grid{1500, 201};
  const auto run = samples(spike, 4, {"x"}, grid.times(), {.vary = 0});
  const double exact = std::exp(-grid.at(1)) - std::exp(-2 * grid.at(1));
  EXPECT_NEAR(run.curve(0, 0)[1], exact, 1e-4 * exact);
}

TEST(Engine, FollowsAPopulationThroughANearExtinction) {
  // Falls to 1e-9 at time π, and is back at 1 at 2π.
  EXPECT_NEAR(at(Sbml().variable("x", 1, "-10.36 * sin(time) * x"), "x", 2 * M_PI), 1, 1e-4);
}

TEST(Engine, AnOverflowIsAFailureAndLeavesEarlierValuesExact) {
  const Sbml sbml = Sbml().variable("x", 1, "x * (2 + sin(y))").variable("y", 1, "-y");
  for (const auto& run : {nominal(sbml, {"x", "y"}, {2, 1e5}), samples(sbml, 1, {"x", "y"}, {2, 1e5}, {.vary = 0})}) {
    EXPECT_NE(run.failures[0], "");
    EXPECT_NEAR(run.curve(0, 1)[0], std::exp(-2), 1e-5);
  }
}

TEST(Engine, ASaturatingLawStopsAtZeroHoweverSharply) {
  const std::vector<double> times = model::Grid{10, 41}.times();
  for (const char* law : {"x / (1e-9 + x)", "x^2 / (1e-18 + x^2)", "x / (1e-9 + x) + 1e-20"}) {
    const Sbml sbml = Sbml().species("x", 3).reaction({{"x", 1}}, {}, law);
    for (const sim::Protocol& setup : {sim::Protocol{}, sim::Protocol{.rtol = 1e-4}}) {
      const auto run = samples(sbml, 32, {"x"}, times, setup);
      for (std::size_t sample = 0; sample < 32; ++sample) {
        const auto x = run.curve(sample, 0);
        for (std::size_t k = 0; k < times.size(); ++k) ASSERT_NEAR(x[k], std::max(x[0] - times[k], 0.0), 1e-3) << law;
      }
    }
  }
}

TEST(Engine, ASaturatingLawStopsWhenThePoolThatFeedsItIsEmpty) {
  const Sbml sbml = Sbml()
                        .species("pool", 3)
                        .species("x", 3)
                        .reaction({{"pool", 1}}, {{"x", 1}}, "1e9 * (pool - x)")
                        .reaction({{"x", 1}}, {}, "x / (1e-9 + x)");
  const auto run = samples(sbml, 32, {"pool"}, {20}, {.rtol = 1e-4});
  EXPECT_THAT(run.values, testing::Each(testing::DoubleNear(0, 1e-3)));
}

TEST(Engine, ADivisorsVariableMayStillTurnNegative) {
  // x + x^3 / 3 falls at rate 1, from 4/3.
  EXPECT_NEAR(at(Sbml().variable("x", 1, "-1 / (1 + x^2)"), "x", 8.0 / 3), -1, 1e-6);
}

}  // namespace
}  // namespace propsynth::sim
