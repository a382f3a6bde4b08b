#include "propsynth/logic/stream.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "observed.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/logic/print.hpp"
#include "random_formula.hpp"

namespace propsynth::logic {
namespace {

TEST(StreamMonitor, AgreesWithReadingTheWholeCurveAtOnce) {
  RandomFormulas random(3);
  const std::vector<std::string>& columns = RandomFormulas::columns;
  for (int trial = 0; trial < 1500; ++trial) {
    const Formula formula = random.formula(3);
    std::vector<double> times{0};
    while (times.back() <= reach(formula)) times.push_back(times.back() + (1 + random.below(8)) / 4.0);
    Observed::Curves curves;
    const int persistence = 1 + random.below(20);
    for (const std::string& column : columns) {
      for (double x = random.below(4); curves[column].size() < times.size(); curves[column].push_back(x)) {
        if (random.below(persistence) == 0) x = random.below(6) - 1;
      }
    }
    StreamMonitor monitor(formula, columns);
    std::optional<bool> verdict;
    for (std::size_t k = 0; k < times.size() && !verdict; ++k)
      verdict = monitor.see(times[k], std::array{curves[columns[0]][k], curves[columns[1]][k], curves[columns[2]][k]});
    ASSERT_EQ(verdict, holds(formula, Observed(times, curves).held())) << print(formula);
  }
}

TEST(StreamMonitor, DecidesLongBeforeAWindowEnds) {
  for (const auto& [text, expected] : {std::pair("F<=1e9 G<=5 (x > 100)", true), {"G<=1e9 (x < 100)", false}}) {
    const Formula formula = parse(text);
    StreamMonitor monitor(formula, std::vector<std::string>{"x"});
    std::optional<bool> verdict;
    int jumps = 0;
    for (; !verdict && jumps < 1000; ++jumps) verdict = monitor.see(jumps, std::array{static_cast<double>(jumps)});
    EXPECT_EQ(verdict, expected);
    EXPECT_THAT(jumps, testing::AllOf(testing::Gt(100), testing::Lt(150)));
  }
}

}  // namespace
}  // namespace propsynth::logic
