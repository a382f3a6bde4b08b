#include <tbb/task_arena.h>

#include "runs.hpp"

namespace propsynth::sim {
namespace {

/// Its reciprocal obeys a linear equation. It is treated until `pause`, and is back near its start at twice that.
Sbml tumour(double pause) {
  return Sbml()
      .parameter("growth", 1)
      .parameter("kill", 2)
      .variable("x", 1, "growth * x * (1 - x / 100) - kill * x")
      .event(fmt::format("time > {}", pause), {{"kill", "0"}});
}

double tumour_at(double pause, double time, double start = 1, double growth = 1) {
  const double rest = growth / 100 / (growth - 2);
  const double at_pause = rest + (1 / start - rest) * std::exp((2 - growth) * pause);
  return 1 / (0.01 + (at_pause - 0.01) * std::exp(-growth * (time - pause)));
}

/// Checks a single run, an ensemble and a calibration trial.
void expect_everywhere(Sbml sbml, const View& view, double expected) {
  const model::Model model = sbml.parameter("unused", 1).read();
  const auto engine = engine_for(model, {.vary = 0});
  const auto last = [](const model::Trajectories& run) { return run.curve(0, 0).back(); };
  EXPECT_NEAR(last(collect(engine, {.purpose = Purpose::nominal, .views = {view}})) / expected, 1, 1e-4);
  EXPECT_NEAR(last(collect(engine, {.views = {view}})) / expected, 1, 1e-3);
  const auto searched = engine_for(model, {.vary = 0, .unknowns = {"unused"}});
  EXPECT_NEAR(last(searched_rows(searched, view, {1})) / expected, 1, 2e-2);
}

TEST(SmallValues, AStateComesBackOnTimeFromAnyDepth) {
  for (const double pause : {15.0, 70.0, 230.0, 600.0}) {
    SCOPED_TRACE(pause);
    expect_everywhere(tumour(pause), {{2 * pause}, {"x"}}, tumour_at(pause, 2 * pause));
  }
}

TEST(SmallValues, GrowthThatIsOverByTheEndStillCounts) {
  expect_everywhere(tumour(70).event("time > 140", {{"kill", "1"}, {"growth", "1"}}), {{141}, {"x"}},
                    1 / (1 / tumour_at(70, 140) + 0.01));
  expect_everywhere(Sbml().variable("x", 1, "-40 * sin(time) * x"), {{2 * M_PI}, {"x"}}, 1);
}

TEST(SmallValues, AnInfectionComesBackThroughItsCycle) {
  // Neither state grows by itself. With e = i, both change at the rate contact - 2.
  const Sbml sbml = Sbml()
                        .parameter("contact", 1)
                        .variable("e", 1, "contact * i - 2 * e")
                        .variable("i", 1, "contact * e - 2 * i")
                        .event("time > 100", {{"contact", "3"}});
  expect_everywhere(sbml, {{200}, {"i"}}, 1);
}

TEST(SmallValues, ATinySourceSeedsAClone) {
  const Sbml sbml = Sbml().variable("wild", 1, "-wild").variable("clone", 0, "1e-20 * wild + clone");
  expect_everywhere(sbml, {{47}, {"clone"}}, 1e-20 * std::sinh(47));
}

TEST(SmallValues, AReservoirIsFollowedUntilItWakes) {
  const Sbml sbml =
      Sbml().variable("dormant", 1, "-dormant").variable("x", 0, "x").event("time > 80", {{"x", "dormant"}});
  expect_everywhere(sbml, {{160}, {"x"}}, 1);
}

TEST(SmallValues, GrowthThroughAnAlgebraicVariableCounts) {
  const Sbml sbml =
      Sbml().parameter("births", 0).variable("x", 1, "births - x").algebraic("births - piecewise(2, time > 70, 0) * x");
  expect_everywhere(sbml, {{140}, {"x"}}, 1);
}

TEST(SmallValues, GrowthThroughADelayCounts) {
  // The equation is linear, so a cull only scales what follows.
  const auto culled = [](const std::string& share) {
    return Sbml()
        .variable("x", 1, "piecewise(0, time < 5, 6) * delay(x, 1) - x")
        .event("time > 1", {{"x", share + " * x"}});
  };
  expect_everywhere(culled("1e-30"), {{70}, {"x"}}, 1e-30 * at(culled("1"), "x", 70));
}

TEST(SmallValues, PreyKeepsItsOrbitThroughDeepTroughs) {
  const Sbml sbml = Sbml()
                        .variable("prey", 1, "prey * (1 - predator)")
                        .variable("predator", 80, "predator * (prey - 1)")
                        .parameter("orbit", 0)
                        .rule("orbit", "prey - ln(prey) + predator - ln(predator)");
  const double orbit = 81 - std::log(80);
  for (const double time : {50.0, 100.0, 300.0}) EXPECT_NEAR(at(sbml, "orbit", time), orbit, 1e-4);
  const auto run = samples(sbml, 1, {"prey", "predator"}, model::Grid{300, 3001}.times(), {.vary = 0});
  const auto prey = run.curve(0, 0);
  const auto predator = run.curve(0, 1);
  EXPECT_GT(std::ranges::max(prey), 40);
  EXPECT_NEAR(prey.back() - std::log(prey.back()) + predator.back() - std::log(predator.back()), orbit, 1e-2);
}

TEST(SmallValues, SamplesRegrowThoughNoPilotDoes) {
  const Sbml sbml = Sbml().parameter("u", 0).variable("x", 1, "piecewise(1, time > 70 && u > 0.97, -1) * x");
  const auto engine = engine_for(sbml.read(), {.vary = 0, .spreads = {{"u", Range{0, 1}}}});
  Request request{.count = 200, .views = {{{140}, {"u", "x"}}}};
  const auto run = collect(engine, request);
  int regrown = 0;
  for (std::size_t i = 0; i < run.samples; ++i) {
    const int regrows = run.curve(i, 0)[0] > 0.97 ? 1 : 0;
    regrown += regrows;
    EXPECT_NEAR(run.curve(i, 1)[0], regrows, 2e-2);
    const auto alone = collect(engine, {.first = i, .views = request.views});
    EXPECT_EQ(alone.curve(0, 1)[0], run.curve(i, 1)[0]);
  }
  EXPECT_GT(regrown, 0);
  EXPECT_EQ(tbb::task_arena(3).execute([&] { return collect(engine, request); }).values, run.values);
}

TEST(SmallValues, EachCandidateIsFollowedToItsOwnDepth) {
  const auto engine = engine_for(tumour(70).read(), {.vary = 0, .unknowns = {"growth"}});
  const std::vector growths{0.2, 0.9, 1.0, 1.05, 1.5};
  const model::Trajectories run = searched_rows(engine, {{140}, {"x"}}, growths);
  for (std::size_t i = 0; i < growths.size(); ++i)
    EXPECT_NEAR(run.curve(i, 0)[0] / tumour_at(70, 140, 1, growths[i]), 1, 1e-2);
}

TEST(SmallValues, ExploringSeesTheReturn) {
  const Path path = engine_for(tumour(230).read(), {}).explore({.horizon = 1e9, .columns = {"x"}});
  const auto back = std::ranges::find_if(path.curves[0], [](double x) { return x > 50; });
  ASSERT_NE(back, path.curves[0].end());
  EXPECT_NEAR(*back, tumour_at(230, path.times[back - path.curves[0].begin()]), 0.1);
  EXPECT_TRUE(std::ranges::is_sorted(path.times));
}

TEST(SmallValues, TheSteadyStateIsTheOneAfterTheReturn) {
  const Sbml sbml = Sbml().variable("drug", 200, "-drug").variable("x", 1, "x * (1 - x / 100 - drug)");
  EXPECT_NEAR(at(sbml, "x", 0, {.equilibrate = true}), 100, 1e-3);
}

TEST(SmallValues, RegrowthThatExplodesIsAFailure) {
  const Sbml sbml = Sbml().variable("x", 1, "piecewise(x + x^2, time > 70, -x)");
  EXPECT_THAT(nominal(sbml, {"x"}, {1000}).failures[0], HasSubstr("at time 140"));
}

TEST(SmallValues, AStateThatIsExactlyZeroStaysSo) {
  EXPECT_EQ(at(tumour(70).event("time > 50", {{"x", "0"}}), "x", 1000), 0);
}

}  // namespace
}  // namespace propsynth::sim
