#include <algorithm>

#include "runs.hpp"

namespace propsynth::sim {
namespace {

using ::testing::ElementsAre;

TEST(Population, IsUniformAroundTheNominalValue) {
  const auto run = samples(Sbml().species("A", 10), 2000, {"A"}, {0});
  std::vector<double> sorted = run.values;
  std::ranges::sort(sorted);
  for (const std::size_t rank : {0, 500, 1000, 1500, 1999})
    EXPECT_NEAR(sorted[rank], 9.5 + static_cast<double>(rank) / 2000, 0.04);
  EXPECT_GE(sorted.front(), 9.5);
  EXPECT_LE(sorted.back(), 10.5);
}

TEST(Population, VariesInitialValuesThatAreNotZeroOrDerived) {
  const Sbml sbml = Sbml()
                        .species("A", 1)
                        .species("Zero", 0)
                        .species("Edge", 1, {.boundary = true})
                        .variable("v", 1, "k")
                        .parameter("k", 1)
                        .species("Follows", 1)
                        .initially("Follows", "2 * A")
                        .species("Own", 1)
                        .initially("Own", "2 * k")
                        .species("Ruled", 1)
                        .rule("Ruled", "A");
  EXPECT_THAT(engine_for(sbml.read(), {}).traits().varied, ElementsAre("A", "Edge", "Own", "v"));
}

TEST(Population, VariesRateConstantsButNotSwitchesOrExponents) {
  const Sbml sbml = Sbml()
                        .parameter("k", 1)
                        .parameter("n", 2)
                        .parameter("on", 1)
                        .parameter("unused", 1)
                        .species("A", 1)
                        .reaction({{"A", 1}}, {}, "piecewise(cell * k * j * A^n, on > 0, 0)", {{"j", 2}});
  EXPECT_THAT(engine_for(sbml.read(), {.vary_parameters = 0.1}).traits().varied_parameters, ElementsAre("k", "r1.j"));
}

TEST(Population, InitialAssignmentsFollowWhatIsVariedOrSet) {
  const Sbml sbml = Sbml().species("D", 1).species("A", 0).initially("A", "2 * D");
  const auto run = samples(sbml, 20, {"D", "A"}, {0}, {.set = {{"D", 7}}});
  for (std::size_t i = 0; i < run.samples; ++i) {
    EXPECT_NEAR(run.curve(i, 0)[0], 7, 0.35);
    EXPECT_EQ(run.curve(i, 1)[0], 2 * run.curve(i, 0)[0]);
  }
  EXPECT_EQ(at(sbml, "A", 0, {.set = {{"A", 5}, {"D", 7}}}), 5);
}

TEST(Population, SettingAnAmountUsesTheSizeThatIsSet) {
  EXPECT_EQ(at(Sbml().species("A", 1), "A", 0, {.set = {{"amount(A)", 8}, {"cell", 4}}}), 2);
}

TEST(Population, EachSampleConservesItsOwnTotal) {
  const auto run =
      samples(Sbml().species("A", 3).species("B", 0).reaction({{"A", 1}}, {{"B", 1}}, "A - B"), 10, {"A", "B"}, {0, 5});
  for (std::size_t i = 0; i < run.samples; ++i)
    EXPECT_NEAR(run.curve(i, 0)[1] + run.curve(i, 1)[1], run.curve(i, 0)[0], 1e-12);
}

TEST(Population, DrawsDependOnTheIdAndNotOnTheRestOfTheFile) {
  const auto alone = samples(Sbml().species("A", 1), 9, {"A"}, {0});
  EXPECT_EQ(samples(Sbml().species("B", 1).species("A", 1), 9, {"A"}, {0}).values, alone.values);
  EXPECT_NE(samples(Sbml().species("A", 1), 9, {"A"}, {0}, {.seed = 2}).values, alone.values);
  const auto engine = engine_for(Sbml().species("A", 1).read(), {});
  EXPECT_NE(collect(engine, {.purpose = Purpose::fit, .count = 9, .views = {{{0}, {"A"}}}}).values, alone.values);
}

TEST(Population, RedrawsImpossibleCells) {
  const Sbml sbml = Sbml().species("Total", 3).species("K", 3).species("AK", 0).rule("AK", "Total - K");
  const auto run = samples(sbml, 400, {"AK"}, {0});
  EXPECT_THAT(run.values, ::testing::Each(::testing::Ge(0)));
  EXPECT_NEAR(static_cast<double>(run.redrawn), 200, 40);
}

TEST(Population, RefusesWhatCannotTakeEffect) {
  const Sbml sbml = Sbml().species("A", 0).parameter("k", 1).parameter("y", 0).rule("y", "A * k");
  EXPECT_THAT(
      [&] {
        at(sbml, "y", 0, {.set = {{"y", 1}}});
      },
      ThrowsMessage<InputError>(HasSubstr("a rule computes it from k, A")));
  EXPECT_THAT([&] { at(sbml, "y", 0, {.set = {{"K", 1}}}); }, ThrowsMessage<InputError>(HasSubstr("did you mean k?")));
  EXPECT_THAT(
      [&] {
        at(sbml, "y", 0, {.spreads = {{"A", 0.1}}});
      },
      ThrowsMessage<InputError>(HasSubstr("give a range")));
}

}  // namespace
}  // namespace propsynth::sim
