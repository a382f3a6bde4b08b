#include "propsynth/analysis/check.hpp"

#include <gmock/gmock.h>

#include "propsynth/analysis/scope.hpp"
#include "support/fake_engine.hpp"
#include "support/input_error.hpp"
#include "support/only_arm.hpp"

namespace propsynth::analysis {
namespace {

using properties::Verdict;
using testing::ElementsAre;
using testing::HasSubstr;

/// Rises to a half at time 69.3.
support::FakeEngine rise() {
  return support::FakeEngine([](auto, const auto&, double time) { return 1 - std::exp(-time / 100); });
}

Check check(const sim::Engine& engine, const properties::Document& stored, const CheckOptions& options = {}) {
  return analysis::check(only_arm(engine), stored, options);
}

properties::Document document(const std::vector<std::string>& formulas, std::optional<double> time) {
  return {.setup = {.time = time}, .properties = from_formulas(formulas)};
}

TEST(Check, GivesAVerdictForEachProperty) {
  const Check result = check(rise(), document({"F<=70 A > 0.5", "F<=69 A > 0.5"}, 200));
  EXPECT_EQ(result.results.at(0).evidence.verdict, Verdict::holds);
  EXPECT_EQ(result.results.at(1).evidence.verdict, Verdict::violated);
  EXPECT_EQ(result.results.at(1).property.id, "formula-2");
  EXPECT_FALSE(result.all_hold());
  EXPECT_FALSE(result.horizon_chosen);
  EXPECT_THAT(result.warnings, ElementsAre());
}

TEST(Check, APropertysHorizonBeatsTheSetupsAndAnOptionBeatsBoth) {
  properties::Document stored = document({"A >= 0", "A >= 0"}, 200);
  stored.properties[1].time = 10;
  stored.properties[1].points = 11;
  EXPECT_EQ(check(rise(), stored).results[0].horizon, (model::Horizon{200}));
  EXPECT_EQ(check(rise(), stored).results[1].horizon, (model::Horizon{10, 11}));
  EXPECT_EQ(check(rise(), stored, {.time = 5}).results[1].horizon, (model::Horizon{5, 11}));
  EXPECT_EQ(check(rise(), stored, {.points = 3}).results[1].horizon, (model::Horizon{10, 3}));
}

TEST(Check, AChosenHorizonResolvesShortWindows) {
  const Check result = check(rise(), document({"F<=0.5 A > 0.004"}, std::nullopt), {.points = 201});
  EXPECT_TRUE(result.horizon_chosen);
  EXPECT_EQ(result.setup.time, 0.5);
  EXPECT_TRUE(result.all_hold());
}

TEST(Check, WarnsOfAWindowBetweenObservations) {
  EXPECT_THAT(
      check(rise(), document({"G[0.2,0.8] A > 9", "F<=9 G<=0.5 A >= 0", "G<=0 A >= 0"}, 200), {.points = 201}).warnings,
      ElementsAre(HasSubstr("formula-2: a window falls between")));
}

TEST(Check, ErrorsNameTheProperty) {
  EXPECT_THAT(support::input_error([] { document({"true", "A >"}, 1); }), HasSubstr("formula-2: column 4"));
  EXPECT_THAT(support::input_error([] { check(rise(), document({"F<=1e9 A > 0"}, 1), {.points = 201}); }),
              HasSubstr("formula-1: the formula looks ahead"));
  EXPECT_THAT(support::input_error([] { check(rise(), {}); }), HasSubstr("no properties"));
}

TEST(Scope, KeepsThePropertiesThatReadAColumn) {
  auto properties = document({"A > B", "C > 0", "B > 0"}, 1).properties;
  keep_about(properties, std::vector<std::string>{"B"});
  ASSERT_EQ(properties.size(), 2U);
  EXPECT_EQ(properties[1].id, "formula-3");
}

TEST(Check, EstimatesTheProbabilityAndTheMargin) {
  const support::FakeEngine engine([](std::uint64_t sample, const auto&, double) { return sample % 4 == 3 ? 1 : 5; });
  const Result result = check(engine, document({"G<=1 A > 2"}, 1), {.test = {.fixed_samples = 400}}).results.at(0);
  // The quantiles of Beta(301, 101).
  EXPECT_NEAR(result.estimate.low, 0.7053, 1e-4);
  EXPECT_NEAR(result.estimate.high, 0.7899, 1e-4);
  EXPECT_EQ(result.margin, 3);
  EXPECT_EQ(result.counterexample, 3);
}

TEST(Check, NamesTheFailingPartAndByHowMuch) {
  // Peaks at 100 at time 10, and then every 40.
  const support::FakeEngine wave(
      [](auto, const auto& column, double t) { return column == "B" ? 7 : 100 * std::sin(t * M_PI / 20); });
  const std::pair<const char*, const char*> cases[] = {
      {"G<=20 (-1 <= A <= 80) & F<=20 (A >= 70) & F<=20 (A <= 1)", "A's peak is 100, expected 70 to 80"},
      {"(1 <= A <= 2) & F<=20 (A >= 5)", "A is 0 at the start, expected 1 to 2"},
      {"F<=20 (284 <= A <= 313)", "A gets no higher than 100 within 20 time units, expected 284 to 313"},
      {"F<=2 (A >= 70) & G<=20 (A < 200)", "it takes 4.936 time units until A reaches 70 or more, expected 2 or less"},
      {"!(A >= 70) U[8,9] (A >= 70)", "it takes 4.936 time units until A reaches 70 or more, expected 8 to 9"},
      {"G<=15 (A < 99.99)", "A is 100 at 10 time units, expected under 99.99"},
      {"G[10,10] (A >= 2*B -> F<=3 A <= 1) & G<=40 (A < 200)",
       "from 10 time units on, it takes 9.936 time units until A reaches 1 or less, expected 3 or less"},
      {"G<=40 (A > 2*B)", "A is -100 and 2*B is 14 at 30 time units, expected (A > 2*B)"},
      {"!F<=20 (A >= 90)", "A is 100 at 10 time units, expected under 90"},
  };
  for (const auto& [formula, message] : cases)
    EXPECT_EQ(check(wave, document({formula}, 200)).results.at(0).message, message);
}

TEST(Check, AMissingQuantityFailsOnlyItsOwnProperties) {
  const auto absence = [](const std::string& column) { return column == "B" ? "B is gone" : ""; };
  const Check result = check(rise(), document({"B > A", "A >= 0"}, 1), {.absence = absence});
  EXPECT_EQ(result.results.at(0).evidence.verdict, Verdict::violated);
  EXPECT_EQ(result.results.at(0).message, "B is gone");
  EXPECT_TRUE(result.results.at(1).holds());
}

}  // namespace
}  // namespace propsynth::analysis
