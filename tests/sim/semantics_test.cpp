#include <numbers>

#include "runs.hpp"

namespace propsynth::sim {
namespace {

constexpr double close = 1e-6;

TEST(Semantics, ARateLawIsAnAmountPerTime) {
  const Sbml concentration = Sbml(2).species("S", 10).reaction({{"S", 1}}, {}, "1 * S");
  EXPECT_NEAR(at(concentration, "S", 1), 10 * std::exp(-0.5), close);
  EXPECT_NEAR(at(concentration, "amount(S)", 1), 20 * std::exp(-0.5), close);
  const Sbml amount = Sbml(2).species("S", 10, {.only_substance = true}).reaction({{"S", 1}}, {}, "1 * S");
  EXPECT_NEAR(at(amount, "S", 1), 20 * std::exp(-1), close);
  EXPECT_NEAR(at(amount, "concentration(S)", 1), 10 * std::exp(-1), close);
}

TEST(Semantics, AGrowingCompartmentDilutes) {
  EXPECT_NEAR(at(Sbml().species("S", 10, {.amount = true}).rate("cell", "1"), "S", 3), 2.5, close);
}

TEST(Semantics, AccuracyDoesNotDependOnUnits) {
  for (const double volume : {1.0, 1e-15}) {
    for (const double start : {1e9, 1.0, 1e-9}) {
      const Sbml sbml = Sbml(volume).species("S", start).species("P", 0).reaction({{"S", 1}}, {{"P", 1}}, "cell * S");
      EXPECT_NEAR(at(sbml, "P", 3) / start, 1 - std::exp(-3), 1e-7);
      const auto run = samples(sbml, 1, {"S"}, {0, 3});
      EXPECT_NEAR(run.values[1] / run.values[0], std::exp(-3), 1e-4);
    }
  }
}

TEST(Semantics, AVariableFarSmallerThanAllInitialValuesIsStillAccurate) {
  const Sbml sbml = Sbml().parameter("big", 1).variable("x", 0, "1e-20 * (1 + 1e20 * x) * (1 - 1e20 * x)");
  EXPECT_NEAR(at(sbml, "x", 2) * 1e20, std::tanh(2), close);
}

TEST(Semantics, EachLawUsesItsOwnLocalParameter) {
  const Sbml sbml = Sbml()
                        .parameter("k", 100)
                        .species("A", 1)
                        .species("B", 1)
                        .reaction({{"A", 1}}, {}, "k * A", {{"k", 1}})
                        .reaction({{"B", 1}}, {}, "k * B", {{"k", 2}});
  EXPECT_NEAR(at(sbml, "A", 1), std::exp(-1), close);
  EXPECT_NEAR(at(sbml, "B", 1), std::exp(-2), close);
  EXPECT_NEAR(at(sbml, "B", 1, {.set = {{"r2.k", 3}}}), std::exp(-3), close);
}

TEST(Semantics, FunctionsAreExpanded) {
  const Sbml sbml = Sbml()
                        .function("twice", "lambda(x, 2 * x)")
                        .function("f", "lambda(x, y, twice(y) - x)")
                        .variable("x", 0, "f(1, 3)");
  EXPECT_NEAR(at(sbml, "x", 1), 5, close);
}

TEST(Semantics, RateOfIsTheDerivative) {
  const Sbml sbml = Sbml().variable("S", 2, "-S").parameter("y", 0).rule("y", "rateOf(S)");
  EXPECT_NEAR(at(sbml, "y", 1), -2 * std::exp(-1), close);
}

TEST(Semantics, FractionalPowersSurviveASpeciesRunningOut) {
  const Sbml sbml = Sbml()
                        .species("C", 1)
                        .species("P", 0)
                        .reaction({{"C", 1}}, {}, "1000 * C")
                        .reaction({}, {{"P", 1}}, "C^2.5 + C^0.3");
  EXPECT_NEAR(at(sbml, "P", 100), 1 / 2500.0 + 1 / 300.0, 1e-5);
  const auto run = samples(sbml, 8, {"C", "P"}, model::Grid{100, 50}.times());
  EXPECT_THAT(run.values, ::testing::Each(::testing::Ge(0)));
  EXPECT_NEAR(at(Sbml().variable("C", 0, "1 - C^0.5"), "C", 100), 1, close);
}

TEST(Semantics, AnExponentCanBeSet) {
  const Sbml sbml = Sbml().parameter("n", 2).variable("x", 0, "1").variable("y", 0, "x^n");
  EXPECT_NEAR(at(sbml, "y", 1), 1 / 3.0, close);
  EXPECT_NEAR(at(sbml, "y", 1, {.set = {{"n", 1.5}}}), 0.4, close);
}

TEST(Semantics, AParameterMayBeCalledTime) {
  const Sbml sbml = Sbml().parameter("time", 7).parameter("x", 0).add(
      "Rules",
      R"(<rateRule variable="x"><math xmlns="http://www.w3.org/1998/Math/MathML"><ci>time</ci></math></rateRule>)");
  EXPECT_NEAR(at(sbml, "x", 2), 14, close);
  EXPECT_EQ(at(sbml, "time", 2), 7);
}

TEST(Semantics, DelayEquationMatchesTheMethodOfSteps) {
  const Sbml sbml = Sbml().variable("x", 1, "-delay(x, 1)");
  EXPECT_NEAR(at(sbml, "x", 2), -0.5, close);
  EXPECT_NEAR(at(sbml, "x", 3), -1 / 6.0, close);
}

TEST(Semantics, BeforeTimeZeroInitialAssignmentsHoldAndNothingMoves) {
  const Sbml sbml = Sbml()
                        .parameter("c", 0)
                        .initially("c", "time")
                        .variable("x", 1, "-x")
                        .parameter("y", 0)
                        .rule("y", "delay(c + rateOf(x), 2)");
  EXPECT_NEAR(at(sbml, "y", 0.5), -1.5, close);
  EXPECT_NEAR(at(sbml, "y", 3), -std::exp(-1), close);
}

TEST(Semantics, AlgebraicRulesHoldBetweenSteps) {
  const Sbml sbml = Sbml().variable("x", 0, "z").parameter("z", 5).algebraic("z^3 + z - (1 + time)^3 - 1 - time");
  const auto run = nominal(sbml, {"z", "x"}, {0, 0.7, 4});
  EXPECT_THAT(run.values,
              ::testing::Pointwise(::testing::DoubleNear(close), std::vector<double>{1, 1.7, 5, 0, 0.945, 12}));
}

TEST(Semantics, AZeroDiagonalPivotFallsBackToRowExchanges) {
  const Sbml sbml = Sbml()
                        .parameter("zero", 0)
                        .variable("x", 1, "-x")
                        .parameter("u", 1)
                        .parameter("v", 1)
                        .algebraic("0.5 * (u + v) - 0.5 * (u - v) - x")
                        .algebraic("0.5 * (u + v) + 0.5 * (u - v) - 2 * x");
  EXPECT_NEAR(at(sbml, "v", 1), std::exp(-1), close);
  EXPECT_NEAR(at(sbml, "u", 1), 2 * std::exp(-1), close);
}

TEST(Semantics, FastReactionsStayAtEquilibrium) {
  const Sbml sbml = Sbml(1, 1)
                        .species("A", 3)
                        .species("B", 0)
                        .reaction({{"A", 1}}, {{"B", 1}}, "2 * A", {}, true)
                        .reaction({{"B", 1}}, {{"A", 1}}, "B", {}, true)
                        .reaction({{"A", 1}}, {}, "A");
  EXPECT_NEAR(at(sbml, "B", 0), 2, close);
  EXPECT_NEAR(at(sbml, "B", 3), 2 * std::exp(-1), close);
}

TEST(Semantics, AFastReactionEndsAtItsStableRoot) {
  for (const double sign : {1.0, -1.0}) {
    const Sbml sbml =
        Sbml(1, 1).species("A", 5).species("B", 5).reaction({{"A", 1}}, {{"B", 1}}, "k * A * B", {{"k", sign}}, true);
    EXPECT_NEAR(at(sbml, "B", 1), 5 + 5 * sign, close);
  }
}

TEST(Semantics, AFastMarkThatCannotHoldIsDroppedWithANote) {
  const Sbml sbml = Sbml(1, 1).species("A", 0).reaction({}, {{"A", 1}}, "2", {}, true);
  EXPECT_NEAR(at(sbml, "A", 1), 2, close);
  EXPECT_THAT(sbml.read().warnings, ::testing::ElementsAre(HasSubstr("r1 is marked fast")));
}

TEST(Semantics, NonsenseIsRefusedByName) {
  EXPECT_THAT([] { at(Sbml().parameter("a", 0).parameter("b", 0).rule("a", "b").rule("b", "a"), "a", 1); },
              ThrowsMessage<InputError>(HasSubstr("circular definition: a -> b -> a")));
  EXPECT_THAT([] { at(Sbml().parameter("a", 0).initially("a", "delay(a, 1)"), "a", 1); },
              ThrowsMessage<InputError>(HasSubstr("through itself")));
  EXPECT_THAT([] { at(Sbml().variable("a", 0, "1").algebraic("a - 1"), "a", 1); },
              ThrowsMessage<AnalysisError>(HasSubstr("overdetermined")));
  EXPECT_THAT(
      [] { at(Sbml().add("Parameters", R"(<parameter id="k" constant="true"/>)").variable("a", 0, "k"), "a", 1); },
      ThrowsMessage<AnalysisError>(HasSubstr("gives 'k' no value")));
}

TEST(Semantics, AMissingValueIsNeverReadAsFalse) {
  const auto with_p = [] { return Sbml().add("Parameters", R"(<parameter id="p" constant="true"/>)"); };
  for (const Sbml& sbml : {with_p().variable("x", 0, "0").event("time > 5 && p > 0", {{"x", "1"}}),
                           with_p().parameter("q", 0).initially("q", "piecewise(1, p > 0, 0)").variable("x", 0, "q")}) {
    EXPECT_THAT([&] { at(sbml, "x", 10); }, ThrowsMessage<AnalysisError>(HasSubstr("gives 'p' no value")));
  }
}

TEST(Semantics, WhatHasNoValueFailsTheSample) {
  EXPECT_TRUE(nominal(Sbml().variable("V", -65, "1").variable("x", 0, "V^0.5"), {"x"}, {1}).failed(0));
  EXPECT_TRUE(nominal(Sbml().variable("x", 1, "-delay(x, -1)"), {"x"}, {1}).failed(0));
}

TEST(Semantics, ALongChainOfRulesNeedsNoDeepStack) {
  Sbml sbml = Sbml().species("p0", 1);
  for (int i = 1; i <= 30'000; ++i)
    sbml.parameter(fmt::format("p{}", i), 0).rule(fmt::format("p{}", i), fmt::format("p{}", i - 1));
  EXPECT_EQ(at(sbml.species("x", 0).initially("x", "p30000"), "x", 1), 1);
}

}  // namespace
}  // namespace propsynth::sim
