#include "propsynth/synth/synthesize.hpp"

#include <gmock/gmock.h>
#include <tbb/task_arena.h>

#include "examples.hpp"
#include "propsynth/properties/file.hpp"

namespace propsynth::synth {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

Synthesis synthesize_one(const ClosedFormPopulation::Form& form, const std::string& shape) {
  return synthesize(ClosedFormPopulation({{"x", form}}), options_for({"x"}, {shape}));
}

void collect_bands(const logic::Formula& formula, std::vector<std::pair<double, double>>& bands) {
  if (formula.terms.size() == 3) bands.emplace_back(formula.terms[0].number, formula.terms[2].number);
  for (const logic::Formula& operand : formula.operands) collect_bands(operand, bands);
}

std::vector<std::pair<double, double>> bands_of(const Synthesis& synthesis) {
  std::vector<std::pair<double, double>> bands;
  collect_bands(logic::parse(synthesis.properties.at(0).formula), bands);
  return bands;
}

TEST(Synthesis, GivesTrueAndInformativePropertiesForEveryShapeSignAndScale) {
  for (const auto& entry : shapes) {
    for (const double factor : {1.0, -1e-60}) {
      const auto form = [&](double t, double a, double b) { return factor * entry.second(t, a, b); };
      const Synthesis synthesis = synthesize_one(form, entry.first);
      ASSERT_EQ(synthesis.properties.size(), 1) << entry.first << ": " << synthesis.skipped[0].reason;
      const properties::Property& property = synthesis.properties[0];
      SCOPED_TRACE(property.formula);
      EXPECT_EQ(property.template_id, entry.first);
      EXPECT_EQ(property.votes.at(0).votes, 20);
      EXPECT_EQ(property.evidence.value().verdict, smc::Verdict::holds);
      EXPECT_LE(logic::reach(logic::parse(property.formula)), 40 + 1e-9);
      EXPECT_GE(probability(property.formula, form, synthesis.horizon), 0.97);
      if (entry.first == "steady") continue;
      const auto halved = [&](double t, double a, double b) { return (form(0, a, b) + form(t, a, b)) / 2; };
      EXPECT_EQ(probability(property.formula, halved, synthesis.horizon), 0);
    }
  }
}

TEST(Synthesis, PutsThePeakBandOnThePeaks) {
  // The peak is 12a / be, from 3.99 to 4.88.
  const auto [low, high] = bands_of(synthesize_one(shapes.at("transient"), "transient")).at(1);
  EXPECT_NEAR(low, 4.0, 0.1);
  EXPECT_NEAR(high, 4.85, 0.1);
}

TEST(Synthesis, TellsADampedOscillationFromALastingOne) {
  const Synthesis synthesis = synthesize_one(shapes.at("damped"), "damped");
  const auto lasting = [](double t, double a, double b) {
    return a * (1 - std::exp(-std::min(t, 9.0) / 7) * std::cos(2 * pi * b * t / 9));
  };
  EXPECT_EQ(probability(synthesis.properties.at(0).formula, lasting, synthesis.horizon), 0);
}

TEST(Synthesis, TakesTheDirectionFromTheData) {
  const auto dip = [](double t, double a, double b) { return 10 - shapes.at("transient")(t, a, b); };
  const std::string text = synthesize_one(dip, "transient").properties.at(0).description;
  EXPECT_THAT(text, StartsWith("x falls from 10 to "));
  EXPECT_THAT(text, HasSubstr("then rises to"));
}

TEST(Synthesis, KeepsBandsWiderThanNoiseWhenNothingVaries) {
  const auto form = [](double t, double, double) { return std::exp(-t); };
  const Synthesis synthesis = synthesize_one(form, "sustained");
  EXPECT_EQ(bands_of(synthesis).at(0), std::pair(1.0, 1.0));
  for (const double error : {-1e-4, 1e-4}) {
    const auto noisy = [&](double t, double a, double b) { return form(t, a, b) + (t > 0 ? error : 0); };
    EXPECT_EQ(probability(synthesis.properties[0].formula, noisy, synthesis.horizon), 1);
  }
}

TEST(Synthesis, DescribesASpeciesThatIsAlwaysZero) {
  const Synthesis synthesis = synthesize_one([](double, double, double) { return 0; }, "sustained");
  EXPECT_EQ(synthesis.properties.at(0).description, "x stays at 0 for 40 time units");
}

TEST(Synthesis, PassesOverATemplateWhoseWordingWouldBeFalse) {
  const ClosedFormPopulation population({{"x", shapes.at("oscillating")}});
  const Synthesis synthesis = synthesize(population, options_for({"x"}, {"sustained", "steady", "oscillating"}));
  EXPECT_EQ(synthesis.properties.at(0).template_id, "oscillating");
  EXPECT_EQ(synthesis.properties.at(0).votes.at(0).shape, "sustained");
}

TEST(Synthesis, TellsAPulseOfUncertainTimingFromAReturnToEquilibrium) {
  const auto pulse = [](double t, double, double b) { return std::abs(t - 10 - 100 * (b - 1)) < 2.5 ? 1.0 : 0.0; };
  EXPECT_EQ(synthesize_one(pulse, "transient").properties.at(0).template_id, "transient");
  const auto relaxing = [](double t, double a, double) { return 1 + (a - 1) * t * std::exp(-t / 4); };
  EXPECT_EQ(synthesize_one(relaxing, "transient").properties.at(0).template_id, "steady");
}

TEST(Synthesis, FitsAUsersOwnSkeleton) {
  Options options = options_for({"x"}, {"ramp"});
  options.templates.push_back(parse_template(R"json({
    "id": "late", "bands": {"cap": [], "goal": ["end"]}, "times": {"wait": {}, "reach": {}},
    "formula": "G<={wait} ({x} / 2 < 10) & ({x} <= {cap.high}) U<={reach} ({x} >= {goal.low})",
    "description": "{x} is under 20 for {wait}"})json",
                                             "late.json"));
  options.templates = {options.templates.back()};
  options.forced = true;
  options.rank = nullptr;
  const Synthesis synthesis = synthesize(ClosedFormPopulation({{"x", shapes.at("ramp")}}), options);
  const properties::Property& property = synthesis.properties.at(0);
  // 3a + bt first reaches 20 at 16.05.
  EXPECT_NEAR(logic::parse(property.formula).operands.at(0).window.to, 16, 0.3) << property.formula;
  EXPECT_GE(probability(property.formula, shapes.at("ramp"), synthesis.horizon), 0.97);
}

TEST(Synthesis, CertifiesARefitOnNewSamplesAndWritesNothingUncertified) {
  ClosedFormPopulation population({{"x", shapes.at("sustained")}});
  population.misleading_samples = 64;
  Options options = options_for({"x"}, {"sustained", "ramp"});
  options.grid.points = 21;
  EXPECT_EQ(synthesize(population, options).properties.at(0).template_id, "sustained");
  population.misleading_samples = 128;
  EXPECT_EQ(synthesize(population, options).properties.at(0).template_id, "ramp");
  population.misleading_samples = 1'000'000;
  const Synthesis synthesis = synthesize(population, options);
  EXPECT_TRUE(synthesis.properties.empty());
  EXPECT_THAT(synthesis.skipped.at(0).reason, HasSubstr("held on 0 of 64 fresh samples"));
}

TEST(Synthesis, ShortensOnlyAChosenHorizonWhenSamplesFail) {
  ClosedFormPopulation population({{"x", shapes.at("sustained")}});
  population.fails_at = [](double a) { return a > 1.046 ? 20 : HUGE_VAL; };
  Options options = options_for({"x"}, {"sustained"});
  const Synthesis fixed = synthesize(population, options);
  EXPECT_THAT(fixed.skipped.at(0).reason, HasSubstr("from time 20 on: it blew up"));
  EXPECT_THAT(fixed.counts.failed, ::testing::AllOf(::testing::Gt(10), ::testing::Lt(20))) << "it gives up early";
  options.grid = {};
  const Synthesis chosen = synthesize(population, options);
  EXPECT_EQ(chosen.properties.size(), 1);
  EXPECT_LT(chosen.horizon.time, 20);
}

TEST(Synthesis, GivesSlowSpeciesTheirOwnHorizonAndTheSameBytesOnAnyThreads) {
  const ClosedFormPopulation::Form& fast = shapes.at("sustained");
  const ClosedFormPopulation population(
      {{"a", fast}, {"b", fast}, {"slow", [&](double t, double a, double b) { return fast(t / 1000, a, b); }}});
  Options options = options_for({"a", "slow", "b"}, {"sustained"});
  options.grid = {};
  const auto run_on = [&](int threads) {
    return tbb::task_arena(threads).execute([&] { return synthesize(population, options); });
  };
  const Synthesis synthesis = run_on(1);
  EXPECT_FALSE(synthesis.properties.at(0).time);
  EXPECT_EQ(synthesis.properties.at(1).time, 1000 * synthesis.horizon.time);
  EXPECT_EQ(properties::to_json({.properties = synthesis.properties}),
            properties::to_json({.properties = run_on(2).properties}));
}

TEST(Synthesis, StatesBothOutcomesOfAPopulationThatSplits) {
  const auto form = [](double t, double a, double b) {
    return std::lerp(a, b > 1.02 ? 9 * a : 0.1, -std::expm1(-t / 3));
  };
  const properties::Property property = synthesize_one(form, "sustained").properties.at(0);
  EXPECT_EQ(property.template_id, "split");
  EXPECT_THAT(property.shares,
              ::testing::ElementsAre(::testing::DoubleNear(0.7, 0.04), ::testing::DoubleNear(0.3, 0.04)));
  EXPECT_GE(probability(property.formula, form, {40, 201}), 0.99);
  EXPECT_EQ(probability(property.formula, [](double t, double a, double) { return std::lerp(a, 4, -std::expm1(-t)); },
                        {40, 201}),
            0);
}

TEST(Synthesis, DoesNotCallOneDipAnOscillation) {
  const auto form = [](double t, double a, double b) { return a * (t * std::exp(-b * t / 3) + t * t / 1000); };
  EXPECT_EQ(synthesize_one(form, "oscillating").properties.at(0).template_id, "rebound");
}

TEST(Synthesis, SaysOfNoiseOnlyThatItIsNearZero) {
  ClosedFormPopulation population({{"x", [](double t, double a, double) { return 1e-200 * std::sin(1e4 * a * t); }}});
  population.traits_.negligible = 1e-20;
  const Synthesis synthesis = synthesize(population, options_for({"x"}, {"oscillating"}, {}));
  ASSERT_EQ(synthesis.properties.size(), 1);
  EXPECT_EQ(probability(
                synthesis.properties[0].formula, [](double t, double, double) { return 1e-20 * std::sin(t); },
                synthesis.horizon),
            1);
}

}  // namespace
}  // namespace propsynth::synth
