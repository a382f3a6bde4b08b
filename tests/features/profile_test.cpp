#include "propsynth/features/profile.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <random>

#include "propsynth/features/landmarks.hpp"

namespace propsynth::features {
namespace {

using Shape = std::function<double(double time)>;

double flat(double /*time*/) { return 1; }
double saturation(double time) { return -std::expm1(-time); }
double pulse(double time) { return time / 2 * std::exp(1 - time / 2); }
double wave(double time) { return 2 + std::sin(std::numbers::pi * time / 2); }

/// At ten steps a unit of time, until time 20.
std::vector<double> sampled(const Shape& form, double factor = 1) {
  std::vector<double> values;
  for (int k = 0; k <= 200; ++k) values.push_back(factor * form(k / 10.0));
  return values;
}

/// Of 21 curves, from 0.9 to 1.1 times `scale` times the form.
Profile profile_of(const Shape& form, double scale = 1, const sim::EngineTraits& traits = {}) {
  std::vector<std::vector<double>> curves;
  for (int i = 0; i < 21; ++i) curves.push_back(sampled(form, scale * (1 + (8 * i % 21 - 10) / 100.0)));
  return make_profile(std::vector<Curve>(curves.begin(), curves.end()), traits);
}

TEST(Profile, GivesTheCentreAndTheEdgesOfAPopulation) {
  const Profile profile = profile_of(pulse);
  EXPECT_EQ(profile.typical, sampled(pulse));
  EXPECT_EQ(profile.middle, sampled(pulse));
  EXPECT_DOUBLE_EQ(profile.envelope.at(20).low, 0.9);
  EXPECT_DOUBLE_EQ(profile.envelope.at(20).high, 1.1);
}

TEST(Profile, ReadsEachShapeAlikeOnAnyScaleAndEitherWayUp) {
  const std::tuple<Shape, double, double, std::size_t> cases[] = {
      {flat, 1.1, 0.2, 0}, {saturation, 1.1, 1, 0}, {pulse, 1.1, 1, 1}, {wave, 3.3, 2, 10}};
  for (const auto& [form, size, range, turns] : cases) {
    for (const double scale : {1.0, 1e-60, -1e60}) {
      SCOPED_TRACE(::testing::Message() << turns << " turns over " << range << " times " << scale);
      const Profile profile = profile_of(form, scale);
      EXPECT_NEAR(profile.size / std::abs(scale), size, 1e-6);
      EXPECT_NEAR(profile.range / std::abs(scale), range, 1e-6);
      EXPECT_EQ(profile.moves, form(1) != form(0));
      EXPECT_FALSE(profile.is_irregular);
      EXPECT_EQ(profile.turns, turns);
      EXPECT_TRUE(turns == 0 || profile.first_turn_is_peak == (scale > 0));
    }
  }
}

TEST(Profile, TakesNeitherASmallDriftNorWhatIsNegligibleForMovement) {
  EXPECT_FALSE(profile_of([](double time) { return 1 + 0.1 * saturation(time); }).moves);
  EXPECT_TRUE(profile_of([](double time) { return 1 + 0.3 * saturation(time); }).moves);
  EXPECT_FALSE(profile_of(wave, 1e-12, {.negligible = 1e-12}).moves);
  EXPECT_EQ(profile_of(wave, 0).range, 0);
}

TEST(Profile, SeesThroughNoiseAndMeasuresIt) {
  std::mt19937 random(1);
  for (const auto& [form, turns] : {std::pair<Shape, std::size_t>(flat, 0), {pulse, 1}, {wave, 10}}) {
    const auto noisy = [&](double time) { return form(time) + 0.6 * std::ldexp(random(), -32); };
    const Profile profile = profile_of(noisy, 1, {.kind = sim::EngineTraits::Kind::traces});
    EXPECT_EQ(profile.moves, turns > 0);
    EXPECT_EQ(profile.large_turns, turns);
    EXPECT_NEAR(profile.noise, 0.6 / std::sqrt(6), 0.02);  // Of the difference between two uniform draws.
  }
}

TEST(Profile, FindsNoNoiseInASmoothPulse) {
  EXPECT_EQ(profile_of(pulse, 1, {.kind = sim::EngineTraits::Kind::traces}).noise, 0);
}

TEST(Landmarks, AreWhereTheClosedFormHasThem) {
  for (const double sign : {1.0, -1.0}) {
    const Landmarks marks(sampled(pulse, 3 * sign), profile_of(pulse, sign));
    EXPECT_EQ(marks[Landmark::extreme].step, 20);
    EXPECT_DOUBLE_EQ(marks[Landmark::extreme].value, 3 * sign);
    EXPECT_EQ(marks[sign > 0 ? Landmark::lowest : Landmark::highest].step, 0);
    EXPECT_DOUBLE_EQ(marks[Landmark::end].value, 30 * sign * std::exp(-9));
    EXPECT_EQ(marks[Landmark::turn2].step, 200);  // It has none, so this is the furthest that it gets.
  }
}

TEST(Landmarks, CorrespondInASampleThatStartsWithTheOtherKindOfTurn) {
  const Profile profile = profile_of(wave);
  const Landmarks usual(sampled(wave), profile);
  const Landmarks late(sampled([](double time) { return wave(time - 2); }), profile);
  for (std::size_t n = 0; n < numbered_turns.size(); ++n) {
    EXPECT_EQ(usual[numbered_turns[n]].step, 10 + 20 * n);
    EXPECT_EQ(late[numbered_turns[n]].step, 30 + 20 * n);
  }
}

TEST(Landmarks, ReachToAnOvershootOnlyInTheirOwnDirection) {
  const std::vector<Overshoot> overshoots{{10, 3.5}, {50, 4}, {30, 0.5}, {70, 1.5}};
  const Landmarks marks(sampled(wave), profile_of(wave), overshoots);
  EXPECT_EQ(marks[Landmark::turn1].values, (Interval{3, 3.5}));
  EXPECT_EQ(marks[Landmark::turn2].values, (Interval{0.5, 1}));
  EXPECT_EQ(marks[Landmark::turn4].values, (Interval{1, 1}));
  EXPECT_EQ(marks[Landmark::highest].values, (Interval{3, 4}));
}

}  // namespace
}  // namespace propsynth::features
