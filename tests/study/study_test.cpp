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
  for (const bool is_rough : {false, true}) {
    const std::vector<std::vector<double>> rows{{0.5, 100}, {1, 0}, {2, 7}};
    constexpr std::size_t samples = 5;
    const EvaluationResult result = Study(decay())
                                        .evaluate({.parameters = {"k", "A"},
                                                   .rows = rows,
                                                   .formulas = {"F<=1 (A <= 20)"},
                                                   .measurements = {smc::value_at("A", 2), smc::highest_value("A", 2)},
                                                   .samples = samples,
                                                   .is_rough = is_rough})
                                        .at(0);
    const smc::Evaluations& found = result.evaluations;
    ASSERT_THAT(result.drawn, ElementsAre("A"));
    ASSERT_EQ(found.counts.samples, rows.size() * samples);
    for (std::size_t run = 0; run < found.counts.samples; ++run) {
      const double k = rows[run / samples][0];
      const double start = found.draws[run][0];
      EXPECT_NEAR(start, found.draws[run % samples][0] / 100 * rows[run / samples][1], 1e-12)
          << "Rows share their draws";
      EXPECT_EQ(found.satisfied[run][0] != 0, run >= samples);
      EXPECT_NEAR(found.robustness[run][0], 20 - start * std::exp(-k), 0.2);
      EXPECT_NEAR(found.measurements[run][0], start * std::exp(-2 * k), 1e-4 * start);
      EXPECT_DOUBLE_EQ(found.measurements[run][1], start);
    }
    EXPECT_NE(found.draws[0][0], found.draws[1][0]);
  }
}

TEST(Evaluate, ARowIsTheModelWithThoseValues) {
  for (const bool stochastic : {false, true}) {
    const EvaluationSettings plain{
        .formulas = {"F<=1 (A <= 50)"}, .measurements = {smc::value_at("A", 1)}, .samples = 70};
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
  const smc::Evaluations found = study
                                     .evaluate({.parameters = {"k"},
                                                .rows = {{-1}, {1}},
                                                .formulas = {"G<=2 (x > 0)"},
                                                .measurements = {smc::value_at("x", 2)}})
                                     .at(0)
                                     .evaluations;
  EXPECT_NEAR(found.measurements[0][0], 1.0 / 3, 1e-6);
  EXPECT_EQ(found.counts.first_failed, 1);
  EXPECT_THAT(found.failures, ElementsAre("", HasSubstr("at time 1")));
  EXPECT_EQ(found.robustness[1][0], -HUGE_VAL);
  EXPECT_TRUE(std::isnan(found.measurements[1][0]));
  EXPECT_THAT(input_error([&] { std::ignore = study.evaluate({{"k"}, {{1, 2}}, {"true"}}); }), HasSubstr("row 0"));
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
