#include <boost/algorithm/string/replace.hpp>

#include "jumps.hpp"

namespace propsynth::sim {
namespace {

using Rate = std::function<double(double)>;

/// Of a count that rises and falls by one, by detailed balance.
Moments stationary(const Rate& up, const Rate& down, int lowest, int highest) {
  double weight = 1;
  double total = 0;
  Moments sums;
  for (int n = lowest; n <= highest; ++n) {
    if (n > lowest) weight *= up(n - 1) / down(n);
    total += weight;
    sums.mean += weight * n;
    sums.variance += weight * n * n;
  }
  const double mean = sums.mean / total;
  return {mean, sums.variance / total - mean * mean};
}

Sbml isomers(const std::string& law, double volume = 1) {
  return Sbml(volume)
      .species("A", 30 / volume)
      .species("B", 0)
      .parameter("k", 1)
      .parameter("K", 2)
      .reaction({{"A", 1}}, {{"B", 1}}, law);
}

Sbml source(const std::string& law) { return Sbml().species("X", 1).parameter("k", 1).reaction({}, {{"X", 1}}, law); }

model::Model irreversible(const Sbml& sbml) {
  return read_text(boost::replace_all_copy(sbml.text(), R"(reversible="true")", R"(reversible="false")"));
}

/// As Level 2, where a reaction is reversible unless it says otherwise.
model::Model old_level(const Sbml& sbml, const std::string& attribute = "") {
  std::string text = sbml.text();
  boost::replace_all(text, R"(level3/version2/core" level="3" version="2")",
                     R"(level2/version4" level="2" version="4")");
  boost::replace_all(text, R"( constant="true"/>)", "/>");
  return read_text(boost::replace_all_copy(text, R"(reversible="true")", attribute));
}

TEST(Directions, ANetRateFiresBothWaysHoweverItIsWritten) {
  for (const char* law : {"2*k*A - k*B",
                          "cell*(K*A - B)",
                          "2*k*(A - B/K)",
                          "-(B - 2*A)",
                          "-1*B + A*K",
                          "A + A - B/2 - B/2",
                          "(A - B) + k*A",
                          "k*(A - B/K) + (A - B/K)",
                          "2*A*(1 - B/(A*K))",
                          "2*A - (30 - A)",
                          "net(2, A, 1, B)",
                          "flux",
                          "2*A + minus_one*B",
                          "piecewise(2*A - B, time < 100, 0)",
                          "piecewise(2*A - B, A > B, K*A - k*B)",
                          "(2*A - B)*(2 - k)",
                          "2*A - abs(B)",
                          "2*A - k*(30 - A)",
                          "A - (B - A)",
                          "(2*A - B)*(1 + sin(time))"}) {
    SCOPED_TRACE(law);
    Sbml sbml = isomers(law).function("net", "lambda(f, s, r, p, f*s - r*p)").parameter("minus_one", -1);
    sbml.parameter("flux", 0).rule("flux", "2*A - B");
    expect_moments(sbml.read(), "B", 4, binomial(30, 2.0 / 3));
    expect_moments(old_level(sbml), "B", 4, binomial(30, 2.0 / 3));
  }
  expect_moments(isomers("cell*(2*A - B)", 4).read(), "B", 4, {20.0 / 4, 30 * 2.0 / 9 / 16});
}

TEST(Directions, AProductMayBePartOfAPool) {
  const Sbml sbml = isomers("2*A - k*(B + Bound)").species("Bound", 0).reaction({{"Bound", 1}}, {}, "Bound");
  expect_moments(sbml.read(), "B", 4, binomial(30, 2.0 / 3));
}

TEST(Directions, EachKeepsItsOwnPace) {
  // A molecule has changed over by time t with the chance 2/3 (1 - exp(-3t)).
  expect_moments(isomers("k*(2*A - B)").read(), "B", 0.3, binomial(30, 2.0 / 3 * (1 - std::exp(-0.9))));
}

TEST(Directions, ShareTheDenominatorOfAnEnzyme) {
  const auto saturation = [](double b) { return 1 + (30 - b) / 2 + b / 10; };
  const Moments exact = stationary([&](double b) { return 20 * (30 - b) / 2 / saturation(b); },
                                   [&](double b) { return 50 * b / 10 / saturation(b); }, 0, 30);
  for (const char* law : {"(20*A/2 - 50*B/10)/(1 + A/2 + B/10)", "20*A/2*(1 - B/A/K)/(1 + A/2 + B/10)"})
    expect_moments(isomers(law).read(), "B", 15, exact);
}

TEST(Directions, LeaveWholeWhatCountsPairsOrFreeSites) {
  const Moments dimers =
      stationary([](double d) { return (20 - 2 * d) * (19 - 2 * d) / 20; }, [](double d) { return d; }, 0, 10);
  for (const char* law : {"0.1*X*(X - 1)/2 - D", "(X^2 - X)/20 - D", "0.05*X*X - 0.05*X - D"})
    expect_moments(Sbml().species("X", 20).species("D", 0).reaction({{"X", 2}}, {{"D", 1}}, law).read(), "D", 6,
                   dimers);
  expect_moments(source("k*(20 - X) - 3*X").read(), "X", 4, binomial(20, 0.25));
}

TEST(Directions, ExchangeWithASurroundingIsReversible) {
  expect_moments(source("k*(8 - X)").read(), "X", 10, poisson(8));
  expect_moments(old_level(source("k*(8 - X)"), R"(reversible="true")"), "X", 10, poisson(8));
  expect_moments(old_level(source("8*k - k*X")), "X", 10, poisson(8));
  const Sbml bath = Sbml().species("X", 0).species("Out", 8, {.boundary = true});
  expect_moments(old_level(Sbml(bath).reaction({{"Out", 1}}, {{"X", 1}}, "Out - X")), "X", 10, poisson(8));
  expect_moments(old_level(Sbml(bath).reaction({{"X", 1}}, {{"Out", 1}}, "X - Out")), "X", 10, poisson(8));
}

TEST(Directions, ALawWithOneDirectionKeepsIt) {
  const Moments filling{20 - 19 * std::exp(-1), binomial(19, std::exp(-1)).variance};
  for (const auto& read : std::vector<std::function<model::Model(const Sbml&)>>{
           irreversible, [](const Sbml& sbml) { return old_level(sbml); }}) {
    expect_moments(read(source("k*(20 - X)")), "X", 1, filling);
    expect_moments(read(source("k*X*(1 - X/16)")), "X", 50, {16, 0});
  }
  for (const char* law : {"X*(X - 1)/2", "(X^2 - X)/2"}) {
    const Sbml pair = Sbml().species("X", 2).reaction({{"X", 2}}, {}, law);
    expect_moments(pair.read(), "X", 1, {2 * std::exp(-1), 4 * binomial(1, std::exp(-1)).variance});
  }
  expect_moments(isomers("k*A*(10 - B)").read(), "B", 5, {10, 0});
  // Repression only slows the births, which come at the rate 1/(1 + X).
  const auto run = [](const model::Model& model) {
    return collect(*jump_engine(model), {.count = 20, .views = {{{9}, {"X"}}}}).values;
  };
  EXPECT_EQ(run(source("1 - X/(1 + X)").read()), run(irreversible(source("1 - X/(1 + X)"))));
}

TEST(Directions, ABackwardRateMayStartLater) {
  const Sbml sbml = isomers("2*A - back*B").parameter("back", 0).event("time > 1", {{"back", "1"}});
  expect_moments(sbml.read(), "B", 5, binomial(30, 2.0 / 3));
  expect_moments(sbml.read(), "B", 5, {0, 0}, {.disable = {"r1"}});
  expect_moments(sbml.read(), "B", 12, poisson(10), {.clamp = {{"A", 5}}});
}

TEST(Directions, ALawThatCannotBeSplitIsRefusedBeforeAnyRun) {
  for (const char* law : {"ln((A + 1)/(B + 1))", "tanh(A - B)", "(A - B)^3", "A/(B + 1) - 1", "exp(A/9) - exp(B/9)"}) {
    for (const model::Model& model : {isomers(law).read(), old_level(isomers(law))}) {
      EXPECT_THAT([&] { jump_engine(model); }, ThrowsMessage<AnalysisError>(HasSubstr("reversible reaction r1")))
          << law;
    }
  }
  EXPECT_THROW(jump_engine(isomers("A*sin(time)").read()), AnalysisError);
}

}  // namespace
}  // namespace propsynth::sim
