#include "propsynth/sim/experiment.hpp"

#include "runs.hpp"

namespace propsynth::sim {
namespace {

/// A is made at the rate S, and becomes B, which decays.
Sbml cascade() {
  return Sbml()
      .species("A", 5)
      .species("B", 0)
      .parameter("S", 2)
      .reaction({}, {{"A", 1}}, "S")
      .reaction({{"A", 1}}, {{"B", 1}}, "A")
      .reaction({{"B", 1}}, {}, "B");
}

TEST(Experiment, AClampHoldsAgainstReactionsRulesEventsAndSpread) {
  const Sbml sbml = cascade().event("time > 0.5", {{"A", "100"}, {"x", "100"}}).variable("x", 1, "1");
  const sim::Protocol setup{.clamp = {{"A", 3}, {"x", 7}}};
  EXPECT_THAT(samples(sbml, 3, {"A"}, {0, 1}, setup).values, ::testing::Each(3));
  EXPECT_EQ(at(sbml, "x", 1, setup), 7);
  EXPECT_NEAR(at(sbml, "B", 1, setup), 3 * -std::expm1(-1), 1e-6);
}

TEST(Experiment, AClampedConcentrationIgnoresDilutionAndAnUnclampedArmDoesNot) {
  const Sbml sbml = Sbml().species("A", 10).rate("cell", "1").reaction({{"A", 1}}, {}, "A * cell");
  const std::vector<Condition> conditions{{"free"}, {.name = "held", .clamp = {{"A", 4}}}};
  const Arms arms = set_up(sbml.read(), {}, conditions);
  const Request request{.purpose = Purpose::nominal, .views = {{{1}, {"A"}}}};
  EXPECT_NEAR(collect(*arms[0].engine, request).values[0], 5 * std::exp(-1), 1e-6);
  EXPECT_NEAR(collect(*arms[1].engine, request).values[0], 4, 1e-6);
}

TEST(Experiment, ArmsShareTheirDraws) {
  const std::vector<Condition> conditions{{"all"}, {.name = "off", .disable = {"r1"}}};
  const Arms arms = set_up(cascade().read(), {}, conditions);
  const Request request{.count = 5, .views = {{{0, 1}, {"A"}}}};
  const auto all = collect(*arms[0].engine, request);
  const auto off = collect(*arms[1].engine, request);
  for (std::size_t sample = 0; sample < 5; ++sample) {
    const double start = all.curve(sample, 0)[0];
    EXPECT_EQ(off.curve(sample, 0)[0], start);
    EXPECT_NEAR(off.curve(sample, 0)[1], start * std::exp(-1), 1e-3);
    EXPECT_NEAR(all.curve(sample, 0)[1], 2 + (start - 2) * std::exp(-1), 1e-3);
  }
}

TEST(Experiment, TheStimulusComesAfterTheSteadyState) {
  const Sbml timed = cascade().event("time > 5", {{"S", "50"}});
  EXPECT_NEAR(at(timed, "A", 1, {.equilibrate = true, .before = {{"S", 1}}}), 2 - std::exp(-1), 1e-5);
  EXPECT_NEAR(at(timed, "A", 1, {.set = {{"S", 4}}, .equilibrate = true}), 4 - 2 * std::exp(-1), 1e-5);
  EXPECT_NEAR(at(timed, "B", 0, {.clamp = {{"A", 9}}, .equilibrate = true, .before = {{"A", 3}}}), 3, 1e-5);
  EXPECT_NEAR(at(timed, "A", 30, {.equilibrate = true}), 50, 1e-4);
}

TEST(Experiment, EachSampleRestsAtItsOwnTotal) {
  const Sbml sbml = Sbml()
                        .species("A", 4)
                        .species("B", 0)
                        .parameter("total", 0)
                        .initially("total", "A")
                        .reaction({{"A", 1}}, {{"B", 1}}, "3 * A - B");
  const auto fresh = samples(sbml, 6, {"A"}, {0});
  const auto rested = samples(sbml, 6, {"A", "total"}, {0}, {.equilibrate = true});
  for (std::size_t sample = 0; sample < 6; ++sample) {
    EXPECT_NEAR(rested.curve(sample, 0)[0], fresh.values[sample] / 4, 1e-5);
    EXPECT_EQ(rested.curve(sample, 1)[0], fresh.values[sample]);
  }
}

TEST(Experiment, ImpossibleRequestsAreNamed) {
  const auto refused = [](const Sbml& sbml, const sim::Protocol& setup, const char* cause) {
    EXPECT_THAT([&] { set_up(sbml.read(), setup, {}); }, ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
  };
  refused(Sbml().variable("x", 1, "y").variable("y", 0, "-x"), {.equilibrate = true},
          "no steady state to start from: x is still changing");
  refused(cascade().variable("x", 1, "A"), {.equilibrate = true}, "x is still changing");
  refused(cascade(), {.clamp = {{"Z", 0}}}, "no quantity 'Z'");
  refused(cascade().parameter("y", 0).rule("y", "2 * A"), {.clamp = {{"y", 0}}}, "a rule computes it from A");
  refused(cascade(), {.set = {{"amount(A)", 1}}, .clamp = {{"A", 0}}}, "cannot also be set");
  refused(cascade(), {.disable = {"A"}}, "not a reaction");
}

}  // namespace
}  // namespace propsynth::sim
