#include "runs.hpp"

namespace propsynth::sim {
namespace {

Sbml decay() {
  return Sbml()
      .parameter("k", 1)
      .variable("a", 1, "-k * a")
      .variable("b", 0, "a - 2 * b")
      .variable("done", 0, "1 - done")
      .parameter("left", 0)
      .rule("left", "1 - done");
}

TEST(Levels, ACurveIsAccurateNearAFineLevel) {
  const model::Model model = decay().read();
  // Each of these is exp(-time) by then.
  for (const auto& [column, level] :
       {std::pair("a", 1e-8), {"a", 1e-14}, {"a", 1e-60}, {"b", 1e-14}, {"b", 1e-30}, {"left", 1e-8}}) {
    SCOPED_TRACE(fmt::format("{} near {}", column, level));
    const View view{{-std::log(level), 200}, {column}, {{column, level}}};
    const auto engine = engine_for(model, {.vary = 0});
    EXPECT_NEAR(collect(engine, {.purpose = Purpose::nominal, .views = {view}}).values[0] / level, 1, 1e-3);
    EXPECT_NEAR(collect(engine, {.views = {view}}).values[0] / level, 1, 1e-3);
    const auto searched = engine_for(model, {.vary = 0, .unknowns = {"k"}});
    EXPECT_NEAR(searched_rows(searched, view, {1}).values[0] / level, 1, 1e-2);
  }
}

TEST(Levels, ACoarseLevelChangesNothing) {
  const model::Model model = decay().read();
  const auto run = [&](const std::map<std::string, double>& levels) {
    return collect(engine_for(model, {}), {.count = 4, .views = {{{1, 30}, {"a"}, levels}}}).values;
  };
  EXPECT_EQ(run({{"a", 1e-3}}), run({}));
}

TEST(Levels, APlanIsNotReusedForAFinerLevel) {
  const auto engine = engine_for(decay().read(), {.vary = 0});
  collect(engine, {.views = {{{30}, {"a"}, {{"a", 0.5}}}}});
  EXPECT_NEAR(collect(engine, {.views = {{{30}, {"a"}, {{"a", 1e-14}}}}}).values[0] / std::exp(-30), 1, 1e-3);
}

TEST(TunedSettings, APlanIsNotReusedForAColumnOnAnotherHorizon) {
  const Sbml sbml = Sbml().parameter("k", 1).variable("x", 1, "v").variable("v", 0, "-x");
  const auto engine = engine_for(sbml.read(), {.vary = 0});
  collect(engine, {.views = {{{0.1}, {"x"}}, {{300}, {"k"}}}});
  EXPECT_NEAR(collect(engine, {.views = {{{300}, {"x"}}}}).values[0], std::cos(300), 1e-4);
}

TEST(TunedSettings, AnEarlyTransientIsAccurateOnALongHorizon) {
  // It rings for a hundred time units, and then rests at 1.
  const Sbml sbml = Sbml().variable("x", 2, "v - 0.05 * (x - 1)").variable("v", 0, "1 - x - 0.05 * v");
  const std::vector<double> times{5, 11, 20, 33, 50, 1e7};
  const auto run = samples(sbml, 1, {"x"}, times, {.vary = 0});
  for (std::size_t k = 0; k < times.size(); ++k)
    EXPECT_NEAR(run.values[k], 1 + std::exp(-0.05 * times[k]) * std::cos(times[k]), 2e-4);
}

}  // namespace
}  // namespace propsynth::sim
