#include "runs.hpp"

namespace propsynth::sim {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::vector<std::string> varied(const Sbml& sbml, const Protocol& setup = {}) {
  return engine_for(sbml.read(), setup).traits().varied;
}

/// The species y is made at this rate, which may read the species q.
Sbml driven_by(const std::string& law, double q = 1) {
  return Sbml().species("y", 0).species("q", q).reaction({}, {{"y", 1}}, law);
}

TEST(DefaultSpread, LeavesAFlagAloneHoweverItIsTested) {
  for (const char* law :
       {"piecewise(1, q == 1, 0)", "piecewise(0, q != 1, 1)", "piecewise(1, q, 0)", "piecewise(1, q && time > 1, 0)",
        "piecewise(0, 1 - q, 1)", "piecewise(1, q >= 1, 0)", "floor(q)"})
    EXPECT_THAT(varied(driven_by(law)), IsEmpty()) << law;
  const std::string law = "piecewise(1, copy == 2, 0)";
  EXPECT_THAT(varied(driven_by(law).parameter("copy", 0).rule("copy", "2 * q")), IsEmpty());
  EXPECT_THAT(varied(driven_by(law).parameter("copy", 0).initially("copy", "q")), IsEmpty());
  EXPECT_THAT(varied(driven_by("0").event("time > 1 && q == 1", {{"y", "1"}})), IsEmpty());
  EXPECT_THAT(varied(driven_by("piecewise(1, q == 1, 0)").rate("q", "0")), IsEmpty());
  EXPECT_THAT(varied(driven_by("piecewise(1, q == 1, 0)").reaction({{"q", 1}}, {{"q", 1}}, "y")), IsEmpty());
  EXPECT_THAT(varied(driven_by("piecewise(1, q > 0.5, 0)").event("time > 1", {{"q", "0"}})), IsEmpty());
  EXPECT_THAT(varied(driven_by("piecewise(1, q >= 2, 0)", 2).event("time > 1", {{"q", "3"}})), IsEmpty());
}

TEST(DefaultSpread, LeavesCountersAndClocksAloneIfAConditionReadsThem) {
  const std::string gated = "piecewise(1, q < 3, 0)";
  EXPECT_THAT(varied(driven_by(gated).event("y > 1", {{"q", "q + 1"}, {"y", "0"}})), IsEmpty());
  EXPECT_THAT(varied(driven_by(gated).parameter("k", 2).rate("q", "k / 60")), IsEmpty());
  EXPECT_THAT(varied(driven_by("floor(q / 24)").reaction({}, {{"q", 1}}, "cell")), IsEmpty());
  EXPECT_THAT(varied(driven_by("q").event("y > 1", {{"q", "q + 1"}})), ElementsAre("q"));
  EXPECT_THAT(varied(driven_by("q").rate("q", "1")), ElementsAre("q"));
}

TEST(DefaultSpread, StillVariesAnAmountThatIsComparedWithAThreshold) {
  const std::string gated = "piecewise(1, q > 1, 0)";
  EXPECT_THAT(varied(driven_by(gated)), ElementsAre("q"));
  EXPECT_THAT(varied(driven_by(gated).reaction({}, {{"q", 1}}, "0")), ElementsAre("q"));
  EXPECT_THAT(varied(driven_by(gated).reaction({{"q", 1}}, {}, "q")), ElementsAre("q"));
  EXPECT_THAT(varied(driven_by("piecewise(1, " + gated + " == 1, 0)")), ElementsAre("q"));
  EXPECT_THAT(varied(driven_by("piecewise(0, q + y == 0, 1)")), ElementsAre("q"));
}

TEST(DefaultSpread, OfConstantsLeavesAFlagInATriggerAlone) {
  const Sbml sbml = driven_by("k * on", 0).parameter("k", 1).parameter("on", 1).event("on == 1", {{"y", "1"}});
  EXPECT_THAT(varied(sbml, {.vary_parameters = 0.1}), ElementsAre("k"));
}

TEST(DefaultSpread, GivesWayToOneThatIsAskedFor) {
  EXPECT_THAT(varied(driven_by("piecewise(1, q == 1, 0)"), {.spreads = {{"amount(q)", 0.1}}}), ElementsAre("q"));
  EXPECT_EQ(samples(driven_by("sqrt(1 - q)"), 40, {"q"}, {0}, {.spreads = {{"q", 0.1}}}).redrawn, 0);
}

TEST(DefaultSpread, LeavesAFlagAloneAtRestToo) {
  const Sbml sbml = driven_by("q - y").event("time > 1 && q == 1", {{"y", "0"}});
  const auto run = samples(sbml, 8, {"y"}, {0}, {.equilibrate = true, .before = {{"q", 2}}});
  EXPECT_THAT(run.values, Each(::testing::DoubleNear(2, 1e-4)));
}

TEST(DefaultSpread, StaysInTheDomainOfARateLawAndKeepsOtherDraws) {
  const auto others = samples(Sbml().species("B", 1), 60, {"B"}, {1}).values;
  for (const char* law : {"B * sqrt(1 - q)", "B * (1 - q)^0.3", "B * ln(1.01 - q)", "B * arcsin(q)",
                          "piecewise(sqrt(1 - q), time > 0.5, 0)", "sqrt(1 - q) + sqrt(q - 1)"}) {
    const auto run = samples(driven_by(law).species("B", 1), 60, {"B"}, {1});
    EXPECT_THAT(run.failures, Each("")) << law;
    EXPECT_GT(run.redrawn, 0) << law;
    EXPECT_EQ(run.values, others) << law;
  }
  const Sbml later = driven_by("0").event("time > 0.5", {{"y", "sqrt(1 - q)"}});
  EXPECT_THAT(samples(later, 60, {"y"}, {1}).values, Each(::testing::Ge(0)));
}

TEST(DefaultSpread, IsNotNarrowedWhereTheLawIsDefined) {
  for (const char* law : {"piecewise(sqrt(1 - q), q < 1, 0)", "sqrt(max(1 - q, 0))", "(1 - q)^n", "q^2.3"})
    EXPECT_EQ(samples(driven_by(law).parameter("n", 3), 40, {"y"}, {1}).redrawn, 0) << law;
}

}  // namespace
}  // namespace propsynth::sim
