#include "propsynth/model/spline.hpp"

#include <gtest/gtest.h>

#include <numbers>

#include "propsynth/model/approximate.hpp"

namespace propsynth::model {
namespace {

/// Of a function of one argument, in a single step.
Spline approximated(double end, Argument kind, double (*inner)(double), double (*outer)(double)) {
  Spline spline;
  approximate(spline, 0, end, {&kind, 1}, [&](double time, std::span<double> values) {
    values[1] = inner(time);
    values[0] = outer(values[1]);
  });
  return spline;
}

TEST(Spline, FindsTheExtremesInsideAnArc) {
  const auto form = [](double t) { return t * (t - 1) * (t - 3); };
  Spline spline;
  spline.add({0, 4, {controls_through<double>({form(0), form(1), form(2), form(3), form(4)})}});
  const Extremes found = spline.extremes(0, 3);
  const double root = std::sqrt(7.0);
  EXPECT_NEAR(found.highest.value, form((4 - root) / 3), 1e-10);
  EXPECT_NEAR(found.lowest.value, form((4 + root) / 3), 1e-10);
  EXPECT_NEAR(found.lowest.time, (4 + root) / 3, 1e-4);
  EXPECT_NEAR(spline.at(2.5), form(2.5), 1e-12);
}

TEST(Approximate, FindsAPulseThatNoNodeIsNear) {
  const Spline pulse = approximated(
      1e4, Argument::exponent, [](double t) { return -std::pow((t - 777) / 1e-3, 2); },
      [](double x) { return std::exp(x); });
  EXPECT_NEAR(pulse.extremes(0, 1e4).highest.value, 1, 1e-9);
  EXPECT_NEAR(pulse.at(777.001), 1 / std::numbers::e, 1e-5);
}

TEST(Approximate, FollowsEveryCycleAndNeverExceedsItsPeaks) {
  const Spline wave = approximated(
      100, Argument::angle, [](double t) { return 8 * std::numbers::pi * t; }, [](double x) { return std::sin(x); });
  for (int k = 0; k < 997; ++k) ASSERT_NEAR(wave.at(k / 9.97), std::sin(8 * std::numbers::pi * k / 9.97), 2e-5);
  EXPECT_LE(wave.extremes(0, 100).highest.value, 1);
}

TEST(Approximate, PutsAJumpAtTheVeryInstant) {
  const Spline step = approximated(
      33, Argument::compared, [](double t) { return t - 10; }, [](double x) { return x >= 0 ? 1.0 : 0.0; });
  EXPECT_EQ(step.extremes(0, previous_instant(10)).highest.value, 0);
  EXPECT_EQ(step.extremes(10, 33).lowest.value, 1);
}

TEST(Approximate, SpendsLittleOnRoundingNoise) {
  const Spline noise = approximated(
      1, Argument::compared, [](double t) { return std::sin(1e300 * t) * 1e-16; },
      [](double x) { return x > 0 ? 1.0 : 0.0; });
  EXPECT_LT(noise.size(), 2000U);
}

}  // namespace
}  // namespace propsynth::model
