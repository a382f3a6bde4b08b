#include "propsynth/logic/stream.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "propsynth/logic/parse.hpp"
#include "propsynth/logic/print.hpp"
#include "propsynth/logic/signal.hpp"
#include "random_formula.hpp"

namespace propsynth::logic {
namespace {

TEST(StreamMonitor, AgreesWithTheOfflineMonitorOnUnevenTimes) {
  RandomFormulas random(3);
  const std::vector<std::string>& columns = RandomFormulas::columns;
  for (int trial = 0; trial < 3000; ++trial) {
    const Formula formula = random.formula(3);
    std::vector<double> times{0};
    while (times.back() <= reach(formula)) times.push_back(times.back() + (1 + random.below(8)) / 4.0);
    std::vector<std::vector<double>> curves(3);
    const int persistence = 1 + random.below(20);
    for (std::vector<double>& curve : curves) {
      for (double x = random.below(4); curve.size() < times.size(); curve.push_back(x)) {
        if (random.below(persistence) == 0) x = random.below(6) - 1;
      }
    }
    StreamMonitor monitor(formula, columns, 1e-6, 1 + trial % 3 * 8);
    std::optional<bool> verdict;
    for (std::size_t k = 0; k < times.size() && !verdict; ++k)
      verdict = monitor.see(times[k], std::array{curves[0][k], curves[1][k], curves[2][k]});
    const Signal signal{times, [&](const std::string& column) {
                          return std::span<const double>(curves[std::ranges::find(columns, column) - columns.begin()]);
                        }};
    ASSERT_EQ(verdict, robustness(formula, signal, {})[0] > 0) << print(formula);
  }
}

TEST(StreamMonitor, KeepsLittleOpenAndDecidesEarly) {
  const std::vector<std::string> columns{"x"};
  for (const char* text : {"F<=9 (x > 0 & F<=9 G<=9 (x < 2))", "G<=9 (x > 0 -> F<=9 (x > 2))"}) {
    StreamMonitor monitor(parse(text), columns, 0);
    for (int k = 0; k < 20'000; ++k) ASSERT_FALSE(monitor.see(k * 1e-4, std::array{std::sin(k)}));
    EXPECT_LE(monitor.size(), 3) << text;
  }
  EXPECT_EQ(StreamMonitor(parse("F<=1e9 (x > 0)"), columns, 0).see(0, std::array{1.0}), true);
}

TEST(StreamMonitor, StopsNestingAnUntilOfUndecidedOperands) {
  StreamMonitor monitor(parse("(F<=5 (x > 1)) U<=5 (F<=5 (x > 2))"), std::vector<std::string>{"x"}, 0);
  for (int k = 0; k < 90'000; ++k)
    ASSERT_FALSE(monitor.see(k * 1e-4, std::array{k == 40'000 ? 1.5 : k == 80'000 ? 3 : 0.0}));
  EXPECT_LE(monitor.size(), 40);
  EXPECT_EQ(monitor.see(HUGE_VAL, std::array{0.0}), true);
}

}  // namespace
}  // namespace propsynth::logic
