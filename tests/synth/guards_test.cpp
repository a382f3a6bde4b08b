#include <gmock/gmock.h>

#include "examples.hpp"
#include "support/input_error.hpp"

namespace propsynth::synth {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

Synthesis everything(const std::string& shape, double slack = 0) {
  Options options = options_for({"x"}, {shape}, {});
  options.slack = slack;
  return synthesize(ClosedFormPopulation({{"x", shapes.at(shape)}}), options);
}

double least_probability(const Synthesis& synthesis, const ClosedFormPopulation::Form& form) {
  double least = 1;
  for (const properties::Property& property : synthesis.properties)
    least = std::min(least, probability(property.formula, form, synthesis.horizon));
  return least;
}

std::vector<std::string> ids_of(const Synthesis& synthesis) {
  std::vector<std::string> ids;
  for (const properties::Property& property : synthesis.properties) ids.push_back(property.id);
  return ids;
}

ClosedFormPopulation::Form altered(const std::string& shape, double speed, double gain) {
  return [=, &form = shapes.at(shape)](double t, double a, double b) {
    return std::lerp(form(0, a, b), form(speed * t, a, b), gain);
  };
}

TEST(Guards, HoldOnFreshSamplesAndNoticeAFasterOrHigherResponse) {
  for (const auto& [shape, form] : shapes) {
    SCOPED_TRACE(shape);
    const Synthesis synthesis = everything(shape);
    EXPECT_GE(least_probability(synthesis, form), 0.97);
    if (shape == "steady") continue;
    EXPECT_LT(least_probability(synthesis, altered(shape, 1.3, 1)), 0.5);
    EXPECT_LT(least_probability(synthesis, altered(shape, 1, 1.25)), 0.5);
  }
}

TEST(Guards, BracketThePeriodOfAnOscillator) {
  const Synthesis synthesis = everything("oscillating");
  EXPECT_THAT(ids_of(synthesis), IsSupersetOf({"x.period", "x.amplitude", "x.range"}));
  const auto period = std::ranges::find(synthesis.properties, "x.period", &properties::Property::id);
  // 11 / b is from 10.48 to 11.58.
  const logic::Window window = logic::parse(period->formula).operands.at(1).operands.at(0).operands.at(1).window;
  EXPECT_NEAR(window.from, 10.2, 0.3);
  EXPECT_NEAR(window.to, 11.9, 0.35);
  EXPECT_THAT(ids_of(everything("sustained")), Not(Contains("x.period")));
}

TEST(Guards, SlackForgivesASmallChangeButNotALargeOne) {
  for (const char* shape : {"sustained", "transient", "transient-settled"}) {
    SCOPED_TRACE(shape);
    const Synthesis loose = everything(shape, 0.2);
    for (const double factor : {0.9, 1.0, 1.1}) {
      EXPECT_GE(least_probability(loose, altered(shape, factor, 1)), 0.9) << factor;
      EXPECT_GE(least_probability(loose, altered(shape, 1, factor)), 0.9) << factor;
    }
    EXPECT_EQ(least_probability(loose, altered(shape, 1, 0.5)), 0);
  }
}

TEST(Guards, OneThatTheShapeImpliesIsDropped) {
  Options options = options_for({"x"}, {"sustained"});
  for (
      const char* text :
      {R"json({"id": "loose", "kind": "guard", "formula": "F<={horizon} ({x} >= 50)", "description": "-"})json",
       R"json({"id": "capped", "kind": "guard", "formula": "G<={horizon} ({x} <= {highest.high})", "description": "-"})json"})
    options.templates.push_back(parse_template(text, "mine.json"));
  EXPECT_THAT(ids_of(synthesize(ClosedFormPopulation({{"x", shapes.at("sustained")}}), options)),
              testing::ElementsAre("x.sustained", "x.capped"));
}

TEST(Guards, ATemplateThatNamesNoMeasurementIsRefused) {
  const auto error = [](const std::string& formula) {
    return support::input_error([&] {
      parse_template(R"({"id": "g", "kind": "guard", "description": "-", "formula": ")" + formula + "\"}", "g.json");
    });
  };
  EXPECT_THAT(
      error("{x} < {top.high}"),
      HasSubstr("g.json: formula: {top.high} is not one of the holes, which are all.high, all.low, apart, away,"));
  EXPECT_THAT(error("G[{window}] {x} < 1"), HasSubstr("{window} is not one of the holes"));
  EXPECT_THAT(error("{x} < other"), HasSubstr("\"other\" is neither"));
}

Synthesis relations(const ClosedFormPopulation::Form& x, const ClosedFormPopulation::Form& y) {
  Options options = options_for({"x", "y"}, {"ramp"}, {"relation"});
  options.pairs = {{0, 1}};
  return synthesize(ClosedFormPopulation({{"x", x}, {"y", y}}), options);
}

TEST(Relations, OrderPeaksAndResponses) {
  const auto early = [](double t, double a, double b) { return a * t * std::exp(-b * t / 3); };
  const auto late = [](double t, double a, double b) { return a * std::pow(t, 4) * std::exp(-b * t / 3) / 100; };
  EXPECT_THAT(ids_of(relations(early, late)), IsSupersetOf({"x.peaks-before.y", "x.responds.y"}));
  EXPECT_THAT(ids_of(relations(shapes.at("ramp"), shapes.at("sustained"))), Contains("y.stays-above.x"));
  EXPECT_THAT(ids_of(relations(late, early)), IsSupersetOf({"y.peaks-before.x", "y.responds.x"}));
  EXPECT_THAT(ids_of(relations(early, early)), testing::IsEmpty());
}

TEST(Relations, BracketAPhaseLag) {
  const ClosedFormPopulation::Form& wave = shapes.at("oscillating");
  const Synthesis synthesis = relations(wave, [&](double t, double a, double b) { return wave(t - 3, a, b); });
  ASSERT_THAT(ids_of(synthesis), testing::ElementsAre("x.phase-lag.y"));
  const logic::Formula formula = logic::parse(synthesis.properties[0].formula);
  EXPECT_EQ(formula.operands.at(0).kind, logic::Formula::Kind::eventually) << "the premise must occur";
  const logic::Window lag = formula.operands.at(1).operands.at(0).operands.at(1).window;
  EXPECT_NEAR(lag.from, 2.6, 0.4);
  EXPECT_NEAR(lag.to, 3.4, 0.4);
}

TEST(Relations, NeedAPremiseThatOccurs) {
  EXPECT_THAT(ids_of(relations([](double, double, double) { return 0; }, shapes.at("sustained"))), testing::IsEmpty());
}

}  // namespace
}  // namespace propsynth::synth
