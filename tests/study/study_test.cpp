#include "propsynth/study/study.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "propsynth/analysis/scope.hpp"
#include "propsynth/properties/file.hpp"
#include "propsynth/study/threads.hpp"
#include "support/input_error.hpp"
#include "support/sbml_text.hpp"

namespace propsynth::study {
namespace {

using support::input_error;
using support::Sbml;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

/// A = 100 exp(-k t)
model::Traces decay() { return {Sbml().species("A", 100).parameter("k", 1).reaction({{"A", 1}}, {}, "k * A").read()}; }

Synthesizer without_classifier() { return Synthesizer({.forced_template = "sustained"}); }

properties::Document claims(const std::vector<std::string>& formulas) {
  return {.properties = analysis::from_formulas(formulas)};
}

TEST(Evaluate, GivesEachSampleItsDrawsVerdictsRobustnessAndMeasurements) {
  const std::vector<std::vector<double>> rows{{0.5, 100}, {1, 0}, {2, 7}};
  constexpr std::size_t samples = 5;
  const EvaluationResult result = Study(decay())
                                      .evaluate({.parameters = {"k", "A"},
                                                 .rows = rows,
                                                 .formulas = {"F<=1 (A <= 20)"},
                                                 .measurements = {"at(A, 2)", "max[0,2](A)", "min[0,2](A)"},
                                                 .samples = samples})
                                      .at(0);
  const smc::Evaluations& found = result.evaluations;
  ASSERT_THAT(result.drawn, ElementsAre("A"));
  ASSERT_EQ(found.counts.samples, rows.size() * samples);
  for (std::size_t run = 0; run < found.counts.samples; ++run) {
    const double k = rows[run / samples][0];
    const double start = found.draws[run][0];
    EXPECT_NEAR(start, found.draws[run % samples][0] / 100 * rows[run / samples][1], 1e-12) << "Rows share their draws";
    EXPECT_EQ(found.satisfied[run][0] != 0, run >= samples);
    EXPECT_NEAR(found.robustness[run][0], 20 - start * std::exp(-k), 0.2);
    EXPECT_NEAR(found.measurements[run][0], start * std::exp(-2 * k), 1e-4 * start);
    EXPECT_DOUBLE_EQ(found.measurements[run][1], start);
    EXPECT_NEAR(found.measurements[run][2], start * std::exp(-2 * k), 1e-4 * start);
  }
  EXPECT_NE(found.draws[0][0], found.draws[1][0]);
}

TEST(Evaluate, ARowIsTheModelWithThoseValues) {
  for (const bool stochastic : {false, true}) {
    const EvaluationSettings plain{.formulas = {"F<=1 (A <= 50)"}, .measurements = {"at(A, 1)"}, .samples = 70};
    EvaluationSettings with_rows = plain;
    with_rows.parameters = {"k"};
    with_rows.rows = {{30}, {0.7}};
    const smc::Evaluations set = Study(decay(), {.interventions = {.set = {{"k", 0.7}}}, .stochastic = stochastic})
                                     .evaluate(plain)
                                     .at(0)
                                     .evaluations;
    smc::Evaluations rows;
    with_threads(1, [&] { rows = Study(decay(), {.stochastic = stochastic}).evaluate(with_rows).at(0).evaluations; });
    for (std::size_t sample = 0; sample < 70; ++sample) {
      EXPECT_EQ(rows.measurements[70 + sample][0], set.measurements[sample][0]);
      EXPECT_EQ(rows.robustness[70 + sample][0], set.robustness[sample][0]);
      EXPECT_EQ(set.satisfied[sample][0] != 0, set.measurements[sample][0] <= 50);
    }
  }
}

TEST(Evaluate, AFailedSampleIsAResult) {
  const Study study({Sbml().variable("x", 1, "k * x^2").parameter("k", 1).read()});
  const smc::Evaluations found =
      study
          .evaluate(
              {.parameters = {"k"}, .rows = {{-1}, {1}}, .formulas = {"G<=2 (x > 0)"}, .measurements = {"at(x, 2)"}})
          .at(0)
          .evaluations;
  EXPECT_NEAR(found.measurements[0][0], 1.0 / 3, 1e-6);
  EXPECT_EQ(found.counts.first_failed, 1);
  EXPECT_THAT(found.failures, ElementsAre("", HasSubstr("at time 1")));
  EXPECT_EQ(found.robustness[1][0], -HUGE_VAL);
  EXPECT_TRUE(std::isnan(found.measurements[1][0]));
  EXPECT_THAT(input_error([&] { std::ignore = study.evaluate({{"k"}, {{1, 2}}, {"true"}}); }), HasSubstr("row 0"));
}

TEST(Evaluate, NoRowDependsOnAnother) {
  const auto last_values = [](const Study& study, const std::string& id, std::vector<std::vector<double>> rows) {
    return study.evaluate({.parameters = {id}, .rows = std::move(rows), .measurements = {"at(B, 5)"}})
        .at(0)
        .evaluations;
  };
  // A runs out, and only a species that cannot be negative is kept from the root of a negative number.
  const Study root({Sbml().species("A", 1).species("B", 0).reaction({{"A", 1}}, {{"B", 1}}, "A^0.5").read()});
  EXPECT_NEAR(last_values(root, "A", {{-1}, {2}}).measurements[1][0], 2, 1e-5);
  EXPECT_TRUE(root.calibrate(claims({"G[8,10] (B <= 5)"}), {.unknowns = {{"A", -1, 3}}}).verdicts.all_hold());

  // With no loss there is no steady state.
  const Study supplied({Sbml().species("B", 0).parameter("k", 1).reaction({}, {{"B", 1}}, "1 - k * B").read()},
                       {.equilibrate = true});
  const smc::Evaluations found = last_values(supplied, "k", {{0}, {2}, {0}});
  EXPECT_THAT(found.failures, ElementsAre(HasSubstr("no steady state"), "", HasSubstr("no steady state")));
  EXPECT_NEAR(found.measurements[1][0], 0.5, 1e-5);

  const Study set({Sbml().species("B", 0).read()}, {.interventions = {.set = {{"amount(B)", 3}}}});
  EXPECT_THAT(input_error([&] { last_values(set, "B", {{2}}); }), HasSubstr("gives it a value"));
}

TEST(Evaluate, ReadsAllTracesAndNoFurtherThanTheyGo) {
  model::Traces traces{.runs = {{.times = {0, 1}, .curves = {{1, 2}}}, {.times = {0, 1}, .curves = {{1, 3}}}}};
  traces.model.add({.id = "x"});
  const Study study(traces);
  EXPECT_EQ(study.evaluate({.measurements = {"at(x, 1)"}}).at(0).evaluations.measurements[1][0], 3);
  EXPECT_THAT(input_error([&] { std::ignore = study.evaluate({.measurements = {"at(x, 2)"}}); }),
              HasSubstr("ends at 1"));
}

TEST(Study, FindsAWholeNumberOfMolecules) {
  const CalibrationResult result =
      Study(decay(), {.stochastic = true}).calibrate(claims({"8 <= A <= 12"}), {.unknowns = {{"A", 0.1, 50}}});
  EXPECT_THAT(result.verdicts.calibration.value().values().at("A"), testing::AnyOf(9, 10, 11));
}

TEST(Study, CalibratesAJumpProcessByItsNoise) {
  // The mean of A is b. The differential equations would need b over 12, where noise takes A over 22 too often.
  const Study study(
      {Sbml().species("A", 0).parameter("b", 1).reaction({}, {{"A", 1}}, "b").reaction({{"A", 1}}, {}, "A").read()},
      {.stochastic = true});
  const CalibrationResult result =
      study.calibrate(claims({"F<=20 (A >= 12)", "G<=20 (A <= 22)"}), {.unknowns = {{"b", 0.01, 1000}}});
  EXPECT_TRUE(result.verdicts.all_hold());
  EXPECT_THAT(result.verdicts.calibration.value().values().at("b"), testing::AllOf(testing::Gt(6), testing::Lt(12)));
}

TEST(Study, ACallDependsOnNoOtherCallOrStudy) {
  const auto synthesized = [](const Study& study) {
    return properties::to_json(study.synthesize(without_classifier()).document());
  };
  const Study study(decay());
  const std::string first = synthesized(study);
  EXPECT_TRUE(study.check(properties::from_json(first, "first")).all_hold());
  std::string beside;
  std::jthread thread([&, other = Study(decay())] { beside = synthesized(other); });
  EXPECT_EQ(synthesized(study), first);
  thread.join();
  EXPECT_EQ(beside, first);
}

TEST(Study, ReportsProgressAndCanBeCancelledFromIt) {
  for (const bool stochastic : {false, true}) {
    std::stop_source source;
    const Study study(decay(), {.stochastic = stochastic},
                      {.progress = [&](const Progress&) { source.request_stop(); }, .stop = source.get_token()});
    EXPECT_THROW(std::ignore = study.synthesize(without_classifier()), Cancelled);
    EXPECT_THROW(std::ignore = study.check({}, {.formulas = {"F<=1 (A < 50)"}}), Cancelled);
    EXPECT_THROW(std::ignore = study.calibrate(claims({"F<=1 (A < 50)"}), {.unknowns = {{"k", 1, 2}}}), Cancelled);
  }
}

TEST(Study, ACalibrationIsCancelledWhileItsStartsRun) {
  for (int round = 0; round < 20; ++round) {
    std::stop_source source;
    std::atomic<int> asked = 0;
    const auto cancel_soon = [&] {
      if (++asked > 5 + round) source.request_stop();
      return false;
    };
    EXPECT_THROW(
        std::ignore = Study(decay(), {}, {.stop = source.get_token()})
                          .calibrate(claims({"F<=1 (A > 500)"}), {.unknowns = {{"k", 1, 2}}, .must_stop = cancel_soon}),
        Cancelled);
  }
}

TEST(Study, NamesSettingsOnlyAsItsCallerDoes) {
  const auto message = [](Vocabulary vocabulary) {
    return Study(decay(), {}, {.vocabulary = vocabulary}).check(claims({"B > 0"})).check.results.at(0).message;
  };
  EXPECT_THAT(message(nullptr), testing::AllOf(HasSubstr("no quantity 'B'"), Not(HasSubstr("--"))));
  EXPECT_THAT(message([](Setting) { return std::string("rename:"); }), HasSubstr("(rename: B=NEW"));
  EXPECT_THAT(input_error([] { Study(decay(), {.probability = 90}); }), HasSubstr("probability: expected"));
}

TEST(Library, SpellsNoOption) {
  for (const auto& file : std::filesystem::recursive_directory_iterator(PROPSYNTH_SOURCE_DIR "/src")) {
    if (file.path().extension() != ".cpp" || file.path().string().contains("/src/cli/")) continue;
    EXPECT_THAT(io::read_text(file, 1), Not(testing::ContainsRegex("\"([^\";\n]|;[^\n])*--[a-z]{2}[^\"\n]*\"")))
        << file;
  }
}

}  // namespace
}  // namespace propsynth::study
