#include "propsynth/report/check_report.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "propsynth/report/text.hpp"

namespace propsynth::report {
namespace {

using properties::Verdict;

analysis::Check example() {
  return {.setup = {.time = 60},
          .results = {{"a", "A > 0", {60, 201}, {Verdict::holds, 64, 64, 3.9287}},
                      {"b\x1b[2J", "B > 0", {5, 201}, {Verdict::violated, 70, 7, -50}}}};
}

TEST(CheckReport, JsonHasTheDocumentedFields) {
  const auto json = nlohmann::json::parse(check_json(example()));
  EXPECT_EQ(json["format"], "propsynth/1");
  EXPECT_EQ(json["setup"]["time"], 60);
  EXPECT_EQ(json["results"][0].dump(),
            R"({"formula":"A > 0","id":"a","log10_bayes_factor":3.93,"samples":64,"satisfied":64,"verdict":"holds"})");
  EXPECT_EQ(json["results"][1]["time"], 5);
}

TEST(CheckReport, SummaryShowsTheFormulaOfAViolation) {
  EXPECT_EQ(check_summary(example(), false),
            "holds      a      64 of 64 samples\n"
            "violated   b?[2J  7 of 70 samples\n"
            "           B > 0\n"
            "1 of 2 hold with probability 0.9 or more; 1 violated.\n");
  EXPECT_THAT(check_summary(example(), true), testing::HasSubstr("\x1b[31mviolated"));
}

TEST(Text, ControlCharactersNeverReachTheTerminal) { EXPECT_EQ(printable("µ\u009b1\r\tß\n"), "µ?1? ß\n"); }

}  // namespace
}  // namespace propsynth::report
