#include "propsynth/report/csv.hpp"

#include <gmock/gmock.h>

#include <sstream>

#include "propsynth/error.hpp"
#include "support/fake_engine.hpp"

namespace propsynth::report {
namespace {

using support::FakeEngine;

template <class Write>
std::string written(Write write, const FakeEngine& engine, const sim::Request& request) {
  std::string text;
  write(engine, request, [&](std::string_view part) { text += part; });
  return text;
}

TEST(Csv, WritesTheShortestNumbersThatRoundTrip) {
  const FakeEngine engine([](auto, const std::string& column, double time) {
    return column == "A" ? time + 0.2 : time > 0 ? -2.2250738585072014e-308 : -HUGE_VAL;
  });
  EXPECT_EQ(written(write_run, engine, {.views = {{{0, 0.1}, {"A", "B,\"C"}}}}),
            "time,A,\"B,\"\"C\"\n0,0.2,-inf\n0.1,0.30000000000000004,-2.2250738585072014e-308\n");
}

TEST(Csv, NumbersSamplesAndKeepsFailedOnes) {
  FakeEngine engine([](std::uint64_t sample, const auto&, double time) { return static_cast<double>(sample) + time; });
  engine.fails_at = [](std::uint64_t sample) { return sample == 8 ? 0.1 : 9.0; };
  engine.batch_size = 1;
  EXPECT_EQ(written(write_samples, engine, {.first = 7, .count = 2, .views = {{{0, 0.5}, {"A"}}}}),
            "sample,time,A\n7,0,7\n7,0.5,7.5\n8,0,8\n8,0.5,nan\n");
  EXPECT_THROW(written(write_run, engine, {.first = 8, .views = {{{0, 0.5}, {"A"}}}}), AnalysisError);
}

TEST(Csv, SummaryMatchesClosedFormsFarFromZero) {
  // Samples 0 to n - 1 of 1e9 + sample * t have mean 1e9 + t (n - 1) / 2 and variance t^2 n (n + 1) / 12.
  FakeEngine engine([](std::uint64_t sample, const auto&, double t) { return 1e9 + static_cast<double>(sample) * t; });
  engine.batch_size = 30;
  const auto times = model::Grid{600, 601}.times();
  std::istringstream text(written(write_summary, engine, {.count = 101, .views = {{times, {"A"}}}}));
  std::string header;
  text >> header;
  EXPECT_EQ(header, "time,A-mean,A-sd");
  for (const double expected_time : times) {
    double time = -1;
    double mean = 0;
    double deviation = 0;
    char comma = 0;
    text >> time >> comma >> mean >> comma >> deviation;
    ASSERT_EQ(time, expected_time);
    ASSERT_NEAR(mean, 1e9 + 50 * time, 1e-6);
    ASSERT_NEAR(deviation, time * std::sqrt(101.0 * 102 / 12), 1e-7);
  }
}

TEST(Csv, SummaryKeepsConstantsExactAndShowsFailures) {
  FakeEngine engine([](auto, const std::string& column, auto) { return column == "A" ? 0.1 : HUGE_VAL; });
  engine.fails_at = [](std::uint64_t sample) { return sample == 40 ? 1.0 : 9.0; };
  EXPECT_EQ(written(write_summary, engine, {.count = 99, .views = {{{0, 1}, {"A", "B"}}}}),
            "time,A-mean,A-sd,B-mean,B-sd\n0,0.1,0,inf,nan\n1,nan,nan,nan,nan\n");
}

}  // namespace
}  // namespace propsynth::report
