#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <future>
#include <numbers>
#include <random>

#include "propsynth/classify/classifier.hpp"

namespace propsynth::classify {
namespace {

using Curve = std::vector<double>;
using Function = std::function<double(double)>;
using std::exp;

const Classifier& classifier() {
  static const Classifier shipped(default_network());
  return shipped;
}

Curve sample(const Function& function, int points = 201) {
  Curve curve(points);
  for (int i = 0; i < points; ++i) curve[i] = function(static_cast<double>(i) / (points - 1));
  return curve;
}

std::vector<Vote> rank(const std::vector<Curve>& curves) {
  return classifier().rank(std::vector<std::span<const double>>(curves.begin(), curves.end()));
}

std::string shape_of(const Curve& curve) { return rank({curve}).front().shape; }

double wave(double periods) { return std::sin(2 * std::numbers::pi * periods); }
double bell(double x) { return exp(-x * x); }
double logistic(double x) { return 1 / (1 + exp(-x)); }

struct Example {
  std::string name;
  std::string shape;
  Function function;
};

const std::vector<Example> examples{
    {"constant", "steady", [](double) { return 3.0; }},
    {"zero", "steady", [](double) { return 0.0; }},
    {"saturation", "sustained", [](double t) { return 1 - exp(-8 * t); }},
    {"jump at the start", "sustained", [](double t) { return 1 - exp(-5000 * t); }},
    {"late step", "sustained", [](double t) { return t > 0.7 ? 1.0 : 0.0; }},
    {"delayed sigmoid", "sustained", [](double t) { return logistic(40 * (t - 0.5)); }},
    {"overshoot of 2%", "sustained", [](double t) { return 1 - exp(-60 * t) + 0.02 * bell((t - 0.2) / 0.1); }},
    {"overshoot of 9%", "sustained", [](double t) { return (1 - exp(-80 * t)) * (1 + 0.13 * exp(-4 * t)); }},
    {"line", "ramp", [](double t) { return t; }},
    {"growth", "ramp", [](double t) { return exp(20 * t); }},
    {"slow saturation", "ramp", [](double t) { return 1 - exp(-1.5 * t); }},
    {"staircase", "ramp", [](double t) { return std::floor(9.5 * t); }},
    {"slow pulse", "transient", [](double t) { return t * exp(-3 * t); }},
    {"ends past its start", "transient", [](double t) { return t - 1.5 * t * t; }},
    {"fast pulse", "transient-settled", [](double t) { return t * exp(-15 * t); }},
    {"pulse at the start", "transient-settled", [](double t) { return exp(-150 * t) - exp(-900 * t); }},
    {"overshoot of 20%", "transient-settled", [](double t) { return 1 - exp(-60 * t) + 0.25 * bell(10 * t - 2); }},
    {"peak then undershoot", "transient-settled", [](double t) { return bell(20 * t - 3) - bell(10 * t - 4) / 3; }},
    {"two periods", "oscillating", [](double t) { return wave(2 * t); }},
    {"twenty periods", "oscillating", [](double t) { return wave(20.3 * t); }},
    {"spike train", "oscillating", [](double t) { return exp(8 * wave(5 * t)); }},
    {"doses", "oscillating", [](double t) { return exp(-3 * std::fmod(6.5 * t, 1)); }},
    {"bursts", "oscillating", [](double t) { return wave(3 * t) > 0 ? 1 + wave(24 * t) : 0; }},
    {"growing oscillation", "oscillating", [](double t) { return exp(3 * t) * wave(8 * t); }},
    {"oscillation on a trend", "oscillating", [](double t) { return 4 * t + wave(7 * t); }},
    {"oscillation after a transient", "oscillating", [](double t) { return 4 * exp(-20 * t) + wave(9 * t); }},
    {"ringing", "damped", [](double t) { return exp(-4 * t) * wave(8 * t); }},
    {"brief ringing", "damped", [](double t) { return 1 - exp(-12 * t) * wave(14 * t + 0.25); }},
};

TEST(Shapes, ClosedFormCurvesAtAnyResolution) {
  for (const auto& example : examples) {
    for (const int points : {101, 201, 333, 2001, 10001}) {
      EXPECT_EQ(shape_of(sample(example.function, points)), example.shape) << example.name << ", " << points;
    }
  }
}

TEST(Shapes, DirectionMagnitudeAndOffsetDoNotMatter) {
  for (const auto& example : examples) {
    for (const double scale : {-1.0, 1e-20, -1e20, 1e-290, 1e290}) {
      const auto curve = sample([&](double t) { return scale * (1e6 + example.function(t)); });
      EXPECT_EQ(shape_of(curve), example.shape) << example.name << ", " << scale;
    }
  }
}

TEST(Shapes, ASpikeOfOnePointSurvivesResampling) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 50; ++trial) {
    Curve curve(20 + random() % 4000);
    const auto place = 1 + random() % (curve.size() * 7 / 10);
    curve[place] = 1;
    EXPECT_EQ(shape_of(curve), "transient-settled") << place << " of " << curve.size();
  }
}

TEST(Shapes, VeryShortCurves) {
  EXPECT_EQ(shape_of({1, 1}), "steady");
  EXPECT_EQ(shape_of({0, 1}), "ramp");
  EXPECT_EQ(shape_of({0, 1, 1}), "sustained");
  EXPECT_EQ(shape_of({0, 1, 0}), "transient");
  EXPECT_EQ(shape_of({0, 1, 0, 1, 0, 1, 0}), "oscillating");
}

TEST(Shapes, MildNoiseChangesNothingAndPureNoiseIsSteady) {
  std::mt19937 random(2);
  std::normal_distribution<double> noise;
  EXPECT_EQ(shape_of(sample([&](double t) { return 1 - exp(-12 * t) + 0.01 * noise(random); })), "sustained");
  EXPECT_EQ(shape_of(sample([&](double t) { return wave(4 * t) + 0.02 * noise(random); })), "oscillating");
  EXPECT_EQ(shape_of(sample([&](double) { return 5 + noise(random); })), "steady");
}

TEST(Votes, CountEachCurveOnceAndListEveryShape) {
  const auto line = sample([](double t) { return t; });
  const auto sine = sample([](double t) { return wave(5 * t); });
  const auto votes = rank({line, sine, sine, sine});
  ASSERT_EQ(votes.size(), 7);
  EXPECT_THAT(votes[0], testing::FieldsAre("oscillating", 3, testing::DoubleNear(0.75, 0.05)));
  EXPECT_THAT(votes[1], testing::FieldsAre("ramp", 1, testing::DoubleNear(0.25, 0.05)));
  for (std::size_t i = 2; i < votes.size(); ++i) {
    EXPECT_EQ(votes[i].votes, 0);
    EXPECT_LE(votes[i].confidence, votes[i - 1].confidence);
    EXPECT_EQ(votes[i].confidence, std::round(votes[i].confidence * 1000) / 1000);
  }
}

TEST(Votes, AreTheSameOnAnyThread) {
  const auto rank_all = [] {
    std::vector<std::pair<std::string, double>> all;
    for (const auto& example : examples) {
      for (const auto& vote : rank({sample(example.function)})) all.emplace_back(vote.shape, vote.confidence);
    }
    return all;
  };
  auto first = std::async(std::launch::async, rank_all);
  auto second = std::async(std::launch::async, rank_all);
  const auto expected = rank_all();
  EXPECT_EQ(first.get(), expected);
  EXPECT_EQ(second.get(), expected);
}

TEST(Votes, NeedCurvesOfOneLength) {
  EXPECT_THROW(rank({}), std::invalid_argument);
  EXPECT_THROW(rank({Curve{1}}), std::invalid_argument);
  EXPECT_THROW(rank({{1, 2}, {1, 2, 3}}), std::invalid_argument);
}

}  // namespace
}  // namespace propsynth::classify
