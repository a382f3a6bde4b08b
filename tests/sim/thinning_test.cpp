#include <numbers>

#include "jumps.hpp"
#include "sim/random.hpp"
#include "sim/ssa/propensities/intervals.hpp"

namespace propsynth::sim {
namespace {

using expr::Op;
using std::numbers::pi;

Sbml births(const std::string& law) { return Sbml().species("X", 0).reaction({}, {{"X", 1}}, law); }

TEST(Thinning, BirthsAreAsManyAsTheIntegralOfTheirRate) {
  const std::tuple<const char*, double, double> cases[] = {
      {"6*exp(-time/2)", 3, 12 * (1 - std::exp(-1.5))},
      {"time", 4, 8},
      {"4 - time", 4, 8},
      {"sqrt(9 - time)", 9, 18},
      {"1/(10 - time)", 9.99, std::log(1000)},
      {"3*(1 + sin(50*time))", 2, 6 + 0.06 * (1 - std::cos(100))},
      {"max(0, sin(time))", 6 * pi, 6},
      {"piecewise(2, cos(time) > 0.5, 0)", 4 * pi, 8 * pi / 3},
      {"piecewise(time, time - 2*floor(time/2) < 1, 0)", 4, 3},
      {"time^2/(1 + time^2)", 9, 9 - std::atan(9)},
      {"time^time*(1 + ln(time + 1e-300))*(time > 1)", 2, 3},
      // Pulses that last a billionth of the run.
      {"5e6*exp(-((time - 700)/1e-6)^2)", 1000, 5 * std::sqrt(pi)},
      {"2e6/(1 + ((time - 700)/1e-6)^2)", 1000, 2 * pi},
  };
  for (const auto& [law, time, integral] : cases) {
    SCOPED_TRACE(law);
    expect_moments(births(law).read(), "X", time, poisson(integral));
  }
}

TEST(Thinning, RatesMayReadBothTimeAndCounts) {
  // The second cannot be written as a function of time times one of counts, though it has the same value.
  for (const char* law : {"X*time", "sqrt(X^2*time^2)", "(X - 100)*time + 100*time"}) {
    SCOPED_TRACE(law);
    expect_moments(Sbml().species("X", 40).reaction({{"X", 1}}, {}, law).read(), "X", 1.5,
                   binomial(40, std::exp(-1.125)));
  }
  // With deaths at the rate t each, the mean is 10 (1 - exp(-t^2/2)).
  expect_moments(births("10*time").reaction({{"X", 1}}, {}, "X*time").read(), "X", 2, poisson(10 * (1 - std::exp(-2))));
  // The rate constant grows without bound long after the last molecule is gone.
  expect_moments(Sbml().species("X", 3).reaction({{"X", 1}}, {}, "X*exp(time)").read(), "X", 100, {0, 0});
}

TEST(Thinning, ACompartmentMayGrow) {
  // The one pair meets at the rate 1/(1 + t), and so survives with the chance 1/(1 + t).
  const Sbml sbml = Sbml()
                        .rule("cell", "1 + time")
                        .species("A", 1, {.amount = true})
                        .species("B", 1, {.amount = true})
                        .species("C", 0, {.amount = true, .only_substance = true})
                        .reaction({{"A", 1}, {"B", 1}}, {{"C", 1}}, "cell*A*B");
  expect_moments(sbml.read(), "C", 3, binomial(1, 0.75));
}

TEST(Thinning, ATriggerNeedNotBeLinearInTime) {
  const model::Model model = births("0")
                                 .parameter("n", 0)
                                 .parameter("last", 0)
                                 .event("sin(time) > 0.999999", {{"n", "n + 1"}, {"last", "time"}})
                                 .read();
  const std::vector<double> values = collect(*jump_engine(model), {.views = {{{200 * pi}, {"n", "last"}}}}).values;
  EXPECT_EQ(values[0], 100);
  EXPECT_NEAR(values[1], 198 * pi + std::asin(0.999999), 1e-5);
}

TEST(Thinning, HowARunIsObservedDoesNotAlterIt) {
  const auto engine = jump_engine(births("20*(1 + sin(time))").reaction({{"X", 1}}, {}, "X/(1 + time*X/9)").read());
  const auto sparse = collect(*engine, {.count = 30, .views = {{{5}, {"X"}}}});
  const auto dense = collect(*engine, {.first = 7, .count = 23, .views = {{model::Grid{10, 101}.times(), {"X"}}}});
  for (std::size_t sample = 7; sample < 30; ++sample) EXPECT_EQ(dense.curve(sample - 7, 0)[50], sparse.values[sample]);
}

TEST(Thinning, ARateThatTurnsNegativeOrUndefinedStopsTheRun) {
  for (const auto& [law, fault] :
       {std::pair("4 - time", "negative rate"), std::pair("sqrt(4 - time)", "no finite number")}) {
    const auto engine = jump_engine(births(law).read());
    EXPECT_THAT(
        [&] {
          collect(*engine, {.count = 10, .views = {{{9}, {"X"}}}});
        },
        ThrowsMessage<AnalysisError>(HasSubstr(fault)));
  }
}

TEST(Intervals, EncloseEveryValue) {
  std::uint64_t drawn = 0;
  const auto uniform = [&] { return (Key() / drawn++).uniform(); };
  const auto any_interval = [&] {
    const auto end = [&] { return uniform() < 0.4 ? std::floor(7 * uniform() - 3) : 10 * uniform() - 5; };
    const double first = end();
    const double second = uniform() < 0.3 ? first : end();
    return Interval{std::min(first, second), std::max(first, second)};
  };
  const auto inside = [&](Interval span) { return span.low + uniform() * (span.high - span.low); };
  for (Op op = Op::copy; op <= Op::select; op = static_cast<Op>(static_cast<int>(op) + 1)) {
    for (int trial = 0; trial < 3000; ++trial) {
      const Interval a = any_interval();
      const Interval b = any_interval();
      const Interval c = any_interval();
      const double value = evaluate(op, inside(a), inside(b), inside(c));
      const Interval range = enclose(op, a, b, c);
      ASSERT_TRUE(!std::isfinite(value) || (range.low <= value && value <= range.high))
          << static_cast<int>(op) << " of " << a.low << " to " << a.high << " and " << b.low << " to " << b.high;
    }
  }
}

}  // namespace
}  // namespace propsynth::sim
