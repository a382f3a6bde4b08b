#include <numbers>

#include "runs.hpp"

namespace propsynth::sim {
namespace {

constexpr double event_error = 1e-6;

Sbml counter() { return Sbml().parameter("n", 0); }

TEST(Switches, NoPulseIsSteppedOver) {
  const std::map<std::string, double> areas{
      {"piecewise(100, time > 50 && time < 50.01, 0)", 1},
      {"piecewise(100, (time - 50)^2 < 0.005^2, 0)", 1},
      {"piecewise(100, time - 10 * floor(time / 10) < 0.001, 0)", 1},
      {"100 * max(0, 1 - 100 * abs(time - 50))", 1},
      {"100 * exp(-((time - 50) / 0.01)^2)", std::sqrt(std::numbers::pi)},
      {"50 * (tanh(2000 * (time - 50)) - tanh(2000 * (time - 50.01)))", 1},
      {"piecewise(1, sin(time) > 0.9999, 0)", 16 * 2 * std::acos(0.9999)},
  };
  for (const auto& [rate, area] : areas) {
    const Sbml sbml = Sbml().variable("x", 0, rate);
    EXPECT_NEAR(at(sbml, "x", 100), area, 1e-5) << rate;
    EXPECT_NEAR(samples(sbml, 1, {"x"}, {100}).values[0], area, 2e-4) << rate;
  }
}

TEST(Switches, ABranchMayEndWhereItsDomainDoes) {
  const Sbml sbml = Sbml().variable("x", 0, "1").variable("y", 0, "piecewise(sqrt(1 - x), x < 1, 0)");
  EXPECT_NEAR(at(sbml, "y", 5), 2 / 3.0, event_error);
}

TEST(Switches, AVariableHeldAtAThresholdStaysThere) {
  const Sbml sbml = Sbml().variable("x", 0, "piecewise(1, x < 1, -1)");
  EXPECT_NEAR(at(sbml, "x", 10), 1, 2e-3);
}

TEST(Events, ATriggerTrueForLessThanOneStepFires) {
  const Sbml sbml = counter().variable("x", 0, "v").variable("v", 1, "-x").event("x > 0.99999", {{"n", "n + 1"}});
  EXPECT_EQ(at(sbml, "n", 20), 3);
}

TEST(Events, AnEqualityFiresAsItIsPassed) {
  EXPECT_EQ(at(counter().event("time == 0.3", {{"n", "n + 1"}}), "n", 1), 1);
  EXPECT_NEAR(at(counter().variable("x", 1, "x").event("x == 3", {{"n", "time"}}), "n", 2), std::log(3), event_error);
}

TEST(Events, ATriggerTrueAtTheStartFiresOnlyIfItWasFalseBefore) {
  EXPECT_EQ(at(counter().event("time >= 0", {{"n", "1"}}), "n", 1), 0);
  EXPECT_EQ(at(counter().event("time >= 0", {{"n", "1"}}, {.initial_value = false}), "n", 0), 1);
}

TEST(Events, EachSampleHasItsOwn) {
  const Sbml sbml = counter().parameter("dose", 0).event("dose > 0", {{"n", "1"}}, {.initial_value = false});
  const auto run = samples(sbml, 40, {"dose", "n"}, {1}, {.spreads = {{"dose", Range{-1, 1}}}});
  for (std::size_t i = 0; i < run.samples; ++i) EXPECT_EQ(run.curve(i, 1)[0], run.curve(i, 0)[0] > 0 ? 1 : 0);
}

TEST(Events, AreLocatedPerSample) {
  const Sbml sbml = counter().variable("x", 2, "-x").event("x < 1", {{"n", "time"}});
  const auto run = samples(sbml, 12, {"x", "n"}, {0, 3});
  for (std::size_t i = 0; i < run.samples; ++i) EXPECT_NEAR(run.curve(i, 1)[1], std::log(run.curve(i, 0)[0]), 1e-4);
}

TEST(Events, ADelayedEventTakesItsValuesWhenItSays) {
  EXPECT_EQ(at(counter().event("time >= 1", {{"n", "time"}}, {.delay = "1"}), "n", 2), 1);
  EXPECT_EQ(
      at(counter().event("time >= 1", {{"n", "time"}}, {.delay = "1", .values_from_trigger_time = false}), "n", 2), 2);
}

TEST(Events, OnlyAPersistentEventOutlivesItsTrigger) {
  for (const bool persistent : {true, false}) {
    EXPECT_EQ(
        at(counter().event("time > 1 && time < 2", {{"n", "1"}}, {.delay = "3", .persistent = persistent}), "n", 5),
        persistent ? 1 : 0);
  }
}

TEST(Events, SimultaneousEventsGoByPriorityAndCascade) {
  const Sbml sbml = counter()
                        .event("time >= 1", {{"n", "10 * n + 1"}}, {.priority = "1", .values_from_trigger_time = false})
                        .event("time >= 1", {{"n", "10 * n + 2"}}, {.priority = "2", .values_from_trigger_time = false})
                        .event("n > 0", {{"n", "10 * n + 3"}}, {.priority = "3", .values_from_trigger_time = false});
  EXPECT_EQ(at(sbml, "n", 1), 231);
}

TEST(Events, EqualPrioritiesAreDrawnFairly) {
  const Sbml sbml =
      counter().event("time >= 1", {{"n", "0"}}, {.priority = "1"}).event("time >= 1", {{"n", "1"}}, {.priority = "1"});
  const auto run = samples(sbml, 400, {"n"}, {2});
  EXPECT_NEAR(static_cast<double>(std::ranges::count(run.values, 1)), 200, 40);
}

TEST(Events, ResizingACompartmentKeepsAmounts) {
  EXPECT_NEAR(at(Sbml().species("S", 6).event("time > 1", {{"cell", "3"}}), "S", 2), 2, event_error);
}

TEST(Events, AnEndlessCascadeIsAnError) {
  const Sbml sbml = counter().event("time > 1 && n == 0", {{"n", "1"}}).event("n == 1", {{"n", "0"}});
  EXPECT_THAT(nominal(sbml, {"n"}, {2}).failures[0], HasSubstr("set each other off without end"));
}

}  // namespace
}  // namespace propsynth::sim
