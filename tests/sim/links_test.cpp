#include "runs.hpp"

namespace propsynth::sim {
namespace {

Sbml doses() {
  return Sbml(2).species("A", 1).parameter("k", 1).parameter("low", 3).parameter("high", 0).initially("high",
                                                                                                      "2 * low");
}

TEST(Links, FollowWhatIsSetOrAssignedAlongAChain) {
  EXPECT_EQ(at(doses(), "A", 0, {.set = {{"low", 4}}, .follow = {{"A", "k"}, {"k", "high"}}}), 8);
  EXPECT_EQ(at(doses(), "A", 0, {.follow = {{"amount(A)", "low"}}}), 1.5);
}

TEST(Links, FollowEachSamplesDrawAndAreVariedOnlyWithoutOne) {
  const auto run = samples(doses(), 9, {"A", "low"}, {0}, {.spreads = {{"low", 0.5}}, .follow = {{"A", "low"}}});
  for (std::size_t i = 0; i < run.samples; ++i) EXPECT_EQ(run.curve(i, 0)[0], run.curve(i, 1)[0]);
  EXPECT_EQ(samples(doses(), 9, {"A"}, {0}, {.follow = {{"A", "low"}}}).values,
            samples(doses(), 9, {"A"}, {0}, {.set = {{"A", 3}}}).values);
}

TEST(Links, TakeEffectAfterRest) {
  const Sbml sbml = doses().reaction({}, {{"A", 1}}, "k - A");
  const auto run = nominal(sbml, {"A"}, {0, 100}, {.equilibrate = true, .follow = {{"k", "low"}}});
  EXPECT_NEAR(run.values[0], 1, 1e-4);
  EXPECT_NEAR(run.values[1], 3, 1e-4);
  EXPECT_EQ(at(sbml, "A", 0, {.equilibrate = true, .follow = {{"A", "low"}}}), 3);
}

TEST(Links, ThatCannotBeFollowedAreRefused) {
  const Sbml sbml = doses().add("Parameters", R"(<parameter id="blank" constant="true"/>)");
  const std::pair<const char*, const char*> cases[] = {
      {"high", "itself depends on it"}, {"hihg", "does not have"}, {"blank", "has none"}};
  for (const auto& next : cases) {
    const propsynth::sim::Protocol setup{.follow = {{"low", next.first}}};
    EXPECT_THAT([&] { at(sbml, "A", 0, setup); }, ThrowsMessage<InputError>(HasSubstr(next.second)));
  }
}

}  // namespace
}  // namespace propsynth::sim
