#include "runs.hpp"
#include "sim/compile/compiled_experiment.hpp"
#include "sim/ode/tuning/pilots.hpp"

namespace propsynth::sim {
namespace {

/// A planner for the column x.
struct Tuning {
  Tuning(const Sbml& sbml, double horizon, const Protocol& setup = {})
      : experiment(sbml.read(), {&setup, 1}, expr::Backend{}),
        compiled(*experiment.running_model()),
        population(compiled, experiment.restated(setup)),
        planner(compiled, population, setup),
        watched{{horizon, {{"x", HUGE_VAL}}}} {}

  [[nodiscard]] TunedSettings tune_on_pilots() const { return planner.tune_on_pilots(watched); }

  struct Outcome {
    double error = 0;  ///< The largest, as a share of the initial value.
    std::size_t cost = 0;
  };
  /// On samples that no pilot saw, against their initial value times `form`.
  [[nodiscard]] Outcome run(const SolverSettings& settings, const std::function<double(double)>& form) const {
    const std::vector<double> times = model::Grid{watched.begin()->first, 101}.times();
    const std::vector<CompiledView> views = compile_views(compiled, std::vector<View>{{times, {"x"}}});
    Batch batch;
    const SolverStats stats = Simulator(compiled, population, settings, views).run({Purpose::check, 0, 8}, batch);
    EXPECT_EQ(stats.finished, 8);
    Outcome outcome{.cost = stats.steps * cost_of_step(*settings.stepper)};
    for (std::size_t sample = 0; sample < 8; ++sample) {
      const auto x = batch[0].curve(sample, 0);
      for (std::size_t k = 0; k < x.size(); ++k)
        outcome.error = std::max(outcome.error, std::abs(x[k] / x[0] - form(times[k])));
    }
    return outcome;
  }

  CompiledExperiment experiment;
  const CompiledModel& compiled;
  Population population;
  Planner planner;
  RequiredLevels watched;
};

double cosine(double time) { return std::cos(time); }

/// x is `size` times the cosine, and `follower` trails it at the rate `pace`.
Sbml spring(double size = 1, double pace = 1) {
  return Sbml()
      .variable("x", size, "v")
      .variable("v", 0, "-x")
      .variable("follower", size, fmt::format("{} * (x - follower)", pace));
}

TEST(Planner, ChoosesTheStepperThatSuitsTheModel) {
  const Sbml prey = Sbml().variable("x", 1, "x * (2 - y)").variable("y", 1, "y * (x - 2)");
  const std::pair<Sbml, bool> cases[] = {{prey, false},
                                         {Sbml(prey).variable("z", 1, "1e6 * (x - z)"), true},
                                         {Sbml(prey).parameter("z", 1).algebraic("z - x"), true}};
  for (const auto& [sbml, is_stiff] : cases) {
    const Tuning tuning(sbml, 20);
    const TunedSettings tuned = tuning.tune_on_pilots();
    const Stepper* expected = &*(is_stiff ? tuning.compiled.stiff : tuning.compiled.nonstiff);
    EXPECT_EQ(tuned.exact.stepper, expected);
    EXPECT_EQ(tuned.rough.stepper, expected);
  }
}

TEST(Planner, KeepsEachPromiseOnAnyScaleAndPaysForNoMore) {
  // The error of phase grows with the horizon, so no one tolerance would do.
  for (const auto& [size, pace, horizon] : {std::tuple(1.0, 1.0, 10.0), {1e-12, 1.0, 500.0}, {1e12, 1e6, 100.0}}) {
    SCOPED_TRACE(horizon);
    const Tuning tuning(spring(size, pace), horizon);
    const TunedSettings tuned = tuning.tune_on_pilots();
    const auto rough = tuning.run(tuned.rough, cosine);
    const auto exact = tuning.run(tuned.exact, cosine);
    const auto strict = tuning.run(tuned.strict, cosine);
    EXPECT_LT(rough.error, 2e-3);  // Its range is twice its size.
    EXPECT_LT(exact.error, 1e-4);
    EXPECT_LT(strict.error, 1e-8);
    EXPECT_LT(rough.cost, exact.cost);
    EXPECT_LT(exact.cost, tuning.run(tuning.planner.careful(horizon), cosine).cost);
  }
}

TEST(Planner, KeepsTheTolerancesThatTheUserGave) {
  Tuning tuning(spring(), 20, {.rtol = 3e-3, .atol = 7e-5});
  tuning.watched[20]["x"] = 1e-9;
  const TunedSettings tuned = tuning.tune_on_pilots();
  for (const SolverSettings& settings : {tuned.exact, tuned.rough, tuned.strict, tuning.planner.careful(20),
                                         tuning.planner.for_search(tuning.watched)}) {
    EXPECT_EQ(settings.rtol, 3e-3);
    EXPECT_THAT(settings.atol, ::testing::ElementsAre(7e-5, 7e-5, 7e-5));
  }
}

TEST(Planner, GivesEachVariableAToleranceOnItsOwnScale) {
  const auto atol = [](double size) {
    return Tuning(Sbml().variable("x", 1, "-x").variable("y", size, "-y"), 3).tune_on_pilots().exact.atol;
  };
  const std::vector<double> usual = atol(1);
  for (const double size : {1e-9, 1e9}) {
    const std::vector<double> scaled = atol(size);
    EXPECT_NEAR(scaled.at(0) / usual.at(0), 1, 0.01);
    EXPECT_NEAR(scaled.at(1) / usual.at(1) / size, 1, 0.01);
  }
}

TEST(Planner, RefusesAHorizonThatNoPilotReaches) {
  const Tuning tuning(spring(), 1e9);
  // As dear as a step of a huge model, so that the limit is thousands of steps and not millions.
  const_cast<Stepper&>(*tuning.compiled.stiff).cost = 1'000'000;
  EXPECT_THAT([&] { return tuning.tune_on_pilots(); },
              ThrowsMessage<AnalysisError>(HasSubstr("cannot be integrated to time 1e+09")));
}

}  // namespace
}  // namespace propsynth::sim
