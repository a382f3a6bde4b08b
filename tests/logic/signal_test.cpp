#include "propsynth/logic/signal.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "observed.hpp"
#include "propsynth/logic/implies.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/logic/print.hpp"

namespace propsynth::logic {
namespace {

double margin_on(std::string_view text, const std::vector<double>& times, const std::vector<double>& values) {
  return margin(parse(text), Observed(times, {{"x", values}}).sampled());
}

TEST(Robustness, IsTheDistanceToAChangeOfVerdictOnUnevenTimes) {
  const std::vector<double> times{0, 0.1, 3, 3.5, 10};
  const std::vector<double> x{0, 2, 9, 5, 1};
  EXPECT_EQ(margin_on("F<=3 x >= 7", times, x), 2);
  EXPECT_EQ(margin_on("F<=2.9 x >= 7", times, x), -5);
  EXPECT_EQ(margin_on("G[3,10] (0.5 <= x <= 12)", times, x), 0.5);
  EXPECT_NEAR(margin_on("x < 3 U[1,4] x > 4", times, x), 1, 1e-3);
  EXPECT_NEAR(margin_on("F<=3 (x > 6 & F[0.5,7] x < 4)", times, x), 3, 3e-3);
}

TEST(Robustness, AMetInitialConditionSetsNoLimit) {
  EXPECT_EQ(margin_on("(0.9 <= x <= 1.01) & F<=1 x >= 3", {0, 1}, {1, 7}), 4);
  EXPECT_EQ(margin_on("(2 <= x <= 3) & F<=1 x >= 3", {0, 1}, {1, 7}), -1);
}

TEST(Implies, SeesThroughNestedWindows) {
  const Formula shape = parse("(0 <= x <= 0) & F<=4 ((5 <= x <= 6) & F<=3 G<=3 (1 <= x <= 2))");
  for (const char* weaker : {"F<=10 (x >= 5)", "F<=7 (x <= 2) & (x <= 1)", "F<=9 (0.5 <= x <= 2)"})
    EXPECT_TRUE(implies(shape, parse(weaker))) << weaker;
  for (const char* other : {"F<=3 (x >= 5)", "F<=10 (x >= 5.5)", "G<=10 (x <= 6)", "F<=9 (y >= 5)", "F<=9 (x > 5)"})
    EXPECT_FALSE(implies(shape, parse(other))) << other;
}

TEST(Implies, HasNoCounterexampleAmongRandomFormulasAndCurves) {
  std::mt19937 random(5);
  const auto below = [&](unsigned limit) { return static_cast<double>(random() % limit); };
  const std::function<Formula(int)> formula = [&](int depth) {
    const double from = below(3);
    const Window window{from, from + below(4)};
    switch (depth == 0 ? 0 : random() % 5) {
      case 0: return band(from, "x", from + below(4));
      case 1: return eventually(window, formula(depth - 1));
      case 2: return always(window, formula(depth - 1));
      case 3: return until(formula(0), window, formula(depth - 1));
      default: return conjunction({formula(depth - 1), formula(depth - 1)});
    }
  };
  std::vector<double> times(12);
  std::iota(times.begin(), times.end(), 0);
  std::vector<double> x(times.size());
  int found = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    const Formula stronger = formula(2);
    const Formula weaker = formula(2);
    for (int curve = 0; curve < 40 && implies(stronger, weaker); ++curve) {
      std::ranges::generate(x, [&] { return below(4); });
      const Observed observed(times, {{"x", x}});
      if (!holds(stronger, observed.held())) continue;
      ASSERT_TRUE(holds(weaker, observed.held())) << print(stronger) << " against " << print(weaker);
      ++found;
    }
  }
  EXPECT_GT(found, 1000);
}

}  // namespace
}  // namespace propsynth::logic
