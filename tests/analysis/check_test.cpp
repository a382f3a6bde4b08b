#include "propsynth/analysis/check.hpp"

#include <gmock/gmock.h>

#include "propsynth/analysis/scope.hpp"
#include "support/fake_engine.hpp"
#include "support/input_error.hpp"

namespace propsynth::analysis {
namespace {

using properties::Verdict;
using testing::ElementsAre;
using testing::HasSubstr;

/// Rises to a half at time 69.3.
support::FakeEngine rise() {
  return support::FakeEngine([](auto, const auto&, double time) { return 1 - std::exp(-time / 100); });
}

properties::Document document(const std::vector<std::string>& formulas, std::optional<double> time) {
  return {.setup = {.time = time}, .properties = from_formulas(formulas)};
}

TEST(Check, GivesAVerdictForEachProperty) {
  const Check result = check(rise(), document({"F<=70 A > 0.5", "F<=69 A > 0.5"}, 200));
  EXPECT_EQ(result.results.at(0).evidence.verdict, Verdict::holds);
  EXPECT_EQ(result.results.at(1).evidence.verdict, Verdict::violated);
  EXPECT_EQ(result.results.at(1).id, "formula-2");
  EXPECT_FALSE(result.all_hold());
  EXPECT_FALSE(result.horizon_chosen);
  EXPECT_THAT(result.warnings, ElementsAre());
}

TEST(Check, APropertysGridBeatsTheSetupsAndAnOptionBeatsBoth) {
  properties::Document stored = document({"A >= 0", "A >= 0"}, 200);
  stored.properties[1].time = 10;
  stored.properties[1].points = 11;
  EXPECT_EQ(check(rise(), stored).results[0].grid, (model::Grid{200, 201}));
  EXPECT_EQ(check(rise(), stored).results[1].grid, (model::Grid{10, 11}));
  EXPECT_EQ(check(rise(), stored, {.time = 5}).results[1].grid, (model::Grid{5, 11}));
  EXPECT_EQ(check(rise(), stored, {.points = 3}).results[1].grid, (model::Grid{10, 3}));
}

TEST(Check, AChosenHorizonResolvesShortWindows) {
  const Check result = check(rise(), document({"F<=0.5 A > 0.004"}, std::nullopt));
  EXPECT_TRUE(result.horizon_chosen);
  EXPECT_EQ(result.setup.time, 0.5);
  EXPECT_TRUE(result.all_hold());
}

TEST(Check, WarnsOfAWindowBetweenObservations) {
  EXPECT_THAT(check(rise(), document({"G[0.2,0.8] A > 9", "F<=9 G<=0.5 A >= 0", "G<=0 A >= 0"}, 200)).warnings,
              ElementsAre(HasSubstr("formula-1: a window falls between"), HasSubstr("formula-2")));
}

TEST(Check, ErrorsNameTheProperty) {
  EXPECT_THAT(support::input_error([] { document({"true", "A >"}, 1); }), HasSubstr("formula-2: column 4"));
  EXPECT_THAT(support::input_error([] { check(rise(), document({"F<=1e9 A > 0"}, 1)); }),
              HasSubstr("formula-1: the formula looks ahead"));
  EXPECT_THAT(support::input_error([] { check(rise(), {}); }), HasSubstr("no properties"));
}

TEST(Scope, KeepsThePropertiesThatReadAColumn) {
  auto properties = document({"A > B", "C > 0", "B > 0"}, 1).properties;
  keep_about(properties, std::vector<std::string>{"B"});
  ASSERT_EQ(properties.size(), 2U);
  EXPECT_EQ(properties[1].id, "formula-3");
}

}  // namespace
}  // namespace propsynth::analysis
