#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <random>

#include "observed.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/logic/print.hpp"
#include "propsynth/logic/resolve.hpp"
#include "propsynth/model/approximate.hpp"
#include "support/input_error.hpp"

namespace propsynth::logic {
namespace {

using std::numbers::pi;

/// A closed form as the curve `x`, in a model whose unit of time is the minute.
class ClosedForm {
 public:
  ClosedForm(const std::function<double(double)>& form, double horizon) : horizon_(horizon) {
    constexpr int arcs = 2000;
    for (int i = 0; i < arcs; ++i)
      model::approximate(curve_, horizon * i / arcs, horizon * (i + 1) / arcs, {},
                         [&](double time, std::span<double> values) { values[0] = form(time); });
  }

  [[nodiscard]] double operator()(const std::string& term) const {
    return value(read(term + " > 0").terms[0], signal());
  }
  [[nodiscard]] bool satisfies(const std::string& formula) const { return holds(read(formula), signal()); }
  [[nodiscard]] double margin(const std::string& formula) const { return robustness(read(formula), signal()); }

 private:
  [[nodiscard]] Formula read(const std::string& text) const {
    Formula formula = parse(text);
    resolve_names(formula, 60, false);
    resolve(formula, {0, horizon_});
    return formula;
  }
  [[nodiscard]] Signal signal() const {
    return {.curve = [this](const std::string&) -> const model::Spline& { return curve_; }};
  }

  double horizon_;
  model::Spline curve_;
};

double measured_on(const Signal& signal, const std::string& term, double horizon) {
  Formula formula = parse(term + " > 0");
  resolve_names(formula, std::nullopt, false);
  resolve(formula, {0, horizon});
  return value(formula.terms[0], signal);
}

TEST(Measurements, OfADoseAreThoseOfItsClosedForm) {
  const auto dose = [](double t) { return 1000.0 / 9 * (std::exp(-t / 10) - std::exp(-t)); };
  const ClosedForm x(dose, 200);
  const double peak_time = std::log(10.0) / 0.9;
  const std::pair<const char*, double> expected[] = {{"max(x)", dose(peak_time)},
                                                     {"time_of_max(x)", peak_time},
                                                     {"auc(x)", 1000},
                                                     {"mean(x)", 5},
                                                     {"at(x, 7.3)", dose(7.3)},
                                                     {"max[20,30](x)", dose(20)},
                                                     {"min[20,30](x)", dose(30)},
                                                     {"time_of_min[20,30](x)", 30},
                                                     {"initial[20,30](x)", dose(20)},
                                                     {"final[20,30](x)", dose(30)},
                                                     {"at(rate(x), 0)", 100},
                                                     {"at(x, 0.5h)", dose(30)},
                                                     {"half_life[30,200](x)", 10 * std::numbers::ln2},
                                                     {"at(x, time_of_max(x))", dose(peak_time)},
                                                     {"turns(x)", 1},
                                                     {"auc(time*x)/auc(x)", 11},
                                                     {"max(sqrt(x))^2", dose(peak_time)},
                                                     {"final(log10(x))", std::log10(dose(200))}};
  for (const auto& [term, number] : expected) EXPECT_NEAR(x(term), number, 2e-4 * std::abs(number)) << term;
  EXPECT_NEAR(dose(x("half_time(x)")), dose(peak_time) / 2, 1e-3);
  EXPECT_NEAR(dose(peak_time + x("half_life(x)")), dose(peak_time) / 2, 1e-3);
  EXPECT_NEAR(x.margin("max(x) < 80"), 80 - dose(peak_time), 1e-3);
  EXPECT_TRUE(x.satisfies("G[5,200] (rate(x) < 0) & G<=100 (x <= max(x)) & G[1h,2h] (time >= 60)"));
  EXPECT_FALSE(x.satisfies("G<=200 (abs(x - 50) > 1)"));
}

TEST(Measurements, OfASwitchAreItsDelayAndRiseTime) {
  for (const double sign : {1, -1}) {
    const ClosedForm x([&](double t) { return 3 + sign / (1 + std::exp(30 - t)); }, 60);
    EXPECT_NEAR(x("half_time(x)"), 30, 1e-4);
    EXPECT_NEAR(x("delay(x)"), 30 - std::log(9), 1e-4);
    EXPECT_NEAR(x("rise_time(x)"), 2 * std::log(9), 1e-4);
  }
}

TEST(Measurements, FindThePeriodOfAnyWaveAfterAnyTransient) {
  std::mt19937 random(16);
  const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
  for (int trial = 0; trial < 40; ++trial) {
    const double period = between(4, 14);
    const double phase = between(0, 2 * pi);
    const double transient = trial % 2 == 0 ? between(-30, 30) : 0;
    const double decay = trial % 4 == 1 ? between(0, 0.04) : 0;
    const ClosedForm x(
        [&](double t) {
          return 5 + transient * std::exp(-t / 3) + std::exp(-decay * t) * std::sin(2 * pi * t / period + phase);
        },
        100);
    EXPECT_NEAR(x("period(x)"), period, 2e-3 * period) << trial;
    if (decay == 0) {
      EXPECT_NEAR(x("amplitude(x)"), 2, 1e-3) << trial;
    }
  }
  const ClosedForm two_peaks([](double t) { return std::sin(t) + 0.7 * std::sin(2 * t); }, 60);
  EXPECT_NEAR(two_peaks("period(x)"), 2 * pi, 1e-3);
  EXPECT_NEAR(ClosedForm([](double t) { return std::sin(t); }, 60)("time_of_max(x)"), pi / 2, 1e-3)
      << "The first of equal peaks";
}

TEST(Measurements, ThatDoNotExistMakeTheirComparisonsFalse) {
  const ClosedForm decay([](double t) { return 1 + std::exp(-t); }, 50);
  for (const char* formula :
       {"period(x) > 0", "period(x) <= 1e9", "x > amplitude(x)", "G<=1 (x + half_life[9,50](x) > 0)"}) {
    EXPECT_FALSE(decay.satisfies(formula)) << formula;
    EXPECT_LT(decay.margin(formula), 0) << formula;
  }
  EXPECT_TRUE(std::isnan(ClosedForm([](double t) { return t < 30 ? std::sin(t) : 0; }, 100)("period(x)")))
      << "It has stopped";
  EXPECT_TRUE(std::isnan(ClosedForm([](double) { return 2; }, 10)("half_time(x)")));
}

TEST(Measurements, RarelyTakeNoiseForAnOscillationOrMissOneUnderIt) {
  std::mt19937 random(7);
  std::normal_distribution normal;
  const std::vector<double> times = model::Grid{100, 1001}.times();
  int false_periods = 0;
  int right_periods = 0;
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<double> noise;
    std::vector<double> wave;
    for (const double time : times) {
      noise.push_back((noise.empty() ? 0 : 0.9 * noise.back()) + normal(random));
      wave.push_back(15 * std::sin(2 * pi * time / 12) + noise.back());
    }
    const Observed seen(times, {{"noise", noise}, {"wave", wave}});
    false_periods += std::isnan(measured_on(seen.sampled(), "period(noise)", 100)) ? 0 : 1;
    right_periods += std::abs(measured_on(seen.sampled(), "period(wave)", 100) - 12) < 0.6 ? 1 : 0;
  }
  EXPECT_LE(false_periods, 3);
  EXPECT_GE(right_periods, 97);
}

TEST(Measurements, JoinObservationsByLinesAndHoldJumps) {
  const Observed seen({0, 1, 3, 4}, {{"x", {0, 4, 2, 0}}});
  EXPECT_DOUBLE_EQ(measured_on(seen.sampled(), "auc(x)", 4), 2 + 6 + 1);
  EXPECT_DOUBLE_EQ(measured_on(seen.held(), "auc(x)", 4), 0 + 8 + 2);
  EXPECT_DOUBLE_EQ(measured_on(seen.sampled(), "at(x, 2)", 4), 3);
  EXPECT_DOUBLE_EQ(measured_on(seen.sampled(), "max[2,4](x)", 4), 2) << "Only observations are extremes";
  EXPECT_DOUBLE_EQ(measured_on(seen.sampled(), "initial(rate(x))", 4), 4);
  EXPECT_TRUE(std::isnan(measured_on(seen.sampled(), "max[1.5,2.5](x)", 4)));
}

TEST(Measurements, ArePrintedAsTheyWereWritten) {
  for (const char* text : {"(23h < period(Per) < 1.5d)", "(auc[1,2h](C)@knockout < 0.5*auc(C)@\"k=1e-07\")",
                           "G[30min,1h] (abs(log(x/initial(x)) + time) < -2s)", "(turns(rate(x), 0.2) > at(x, 3))"})
    EXPECT_EQ(print(parse(text)), text);
}

TEST(Measurements, LeaveNamesToTheModel) {
  EXPECT_THAT(columns(parse("max + period > max(log) & half_life(G) > F/2 & G <= 5 & 1 < U")),
              testing::ElementsAre("max", "period", "log", "G", "F", "U"));
  Formula formula = parse("time > 1");
  resolve_names(formula, std::nullopt, true);
  EXPECT_THAT(columns(formula), testing::ElementsAre("time"));
}

TEST(Measurements, ThatAreMiswrittenGetTheCause) {
  const std::pair<const char*, const char*> cases[] = {{"period(x) < 3weeks", "'weeks' is not a unit of time"},
                                                       {"peak(x) > 1", "'peak' is no function"},
                                                       {"x@wild > 1", "only a measurement"},
                                                       {"max(x)@a@b > 1", "one condition only"},
                                                       {"at(x) > 1", "and a time"},
                                                       {"at(x, y) > 1", "or a measurement"},
                                                       {"max(x, y) > 1", "one curve over time"},
                                                       {"max[3,2](x) > 1", "ends before it starts"},
                                                       {"max(x)@k=2 > 1", "needs quotes"}};
  for (const auto& [text, cause] : cases)
    EXPECT_THAT(support::input_error([&] { parse(text); }), testing::HasSubstr(cause));
  Formula formula = parse("period(x) < 24h");
  EXPECT_THAT(support::input_error([&] { resolve_names(formula, std::nullopt, false); }),
              testing::HasSubstr("not declared"));
}

}  // namespace
}  // namespace propsynth::logic
