#include "propsynth/report/check_report.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "propsynth/report/text.hpp"

namespace propsynth::report {
namespace {

using properties::Verdict;

analysis::Check example() {
  return {.model = {.file = "m.xml"},
          .setup = {.time = 60, .points = 201, .population = {.seed = 4, .set = {{"k", 0.5}}}},
          .results = {
              {"a", {.id = "a", .formula = "A > 0"}, {60, 201}, {Verdict::holds, 64, 64, 3.9287}, {0.98, 0.95, 1}, 2.5},
              {"b\x1b[2J<|*",
               {.id = "b\x1b[2J<|*", .formula = "F<=10 amount(B) > 0"},
               {5, 201},
               {Verdict::violated, 70, 7, -50},
               {0.1, 0.05, 0.2},
               -1,
               "B is <low>",
               3}}};
}

std::string replay(const analysis::Result& result) { return "show " + std::to_string(result.counterexample.value()); }

TEST(CheckReport, JsonHasTheDocumentedFields) {
  const auto json = nlohmann::json::parse(check_json({example(), {}, replay}));
  EXPECT_EQ(json["format"], "propsynth/1");
  EXPECT_EQ(json["setup"]["time"], 60);
  EXPECT_EQ(json["results"][0].dump(),
            R"({"formula":"A > 0","id":"a","interval":[0.95,1],"log10_bayes_factor":3.93,)"
            R"("margin":2.5,"probability":0.98,"samples":64,"satisfied":64,"verdict":"holds"})");
  EXPECT_EQ(json["results"][1]["time"], 5);
  EXPECT_EQ(json["results"][1]["counterexample"]["command"], "show 3");
}

TEST(CheckReport, SummaryShowsWhatGoesWrong) {
  EXPECT_THAT(check_summary({example(), {}, replay}, false),
              testing::AllOf(testing::StartsWith("holds      a         64 of 64 samples, probability 0.950 to 1.000\n"
                                                 "violated   b?[2J<|*  7 of 70 samples, probability 0.050 to 0.200\n"
                                                 "           F<=10 amount(B) > 0\n"
                                                 "           B is <low>\n"
                                                 "To see b?[2J<|* fail: show 3"),
                             testing::EndsWith("1 of 2 hold with probability 0.9 or more; 1 violated.\n")));
  EXPECT_THAT(check_summary({example()}, true), testing::HasSubstr("\x1b[31mviolated"));
}

TEST(CheckReport, TextStaysTextInXmlAndMarkdown) {
  EXPECT_THAT(check_junit({example()}), testing::HasSubstr(R"(name="b?[2J&lt;|*")"));
  EXPECT_THAT(check_junit({example()}), testing::HasSubstr(R"(tests="2" failures="1")"));
  EXPECT_THAT(check_markdown({example()}),
              testing::HasSubstr(R"(| b?\[2J\<\|\* | violated, 7 of 70 samples | B is \<low\> |)"));
}

TEST(Text, ControlCharactersNeverReachTheTerminal) {
  EXPECT_EQ(printable("µ\u009b1\r\tß\n"), "µ?1? ß ");
  EXPECT_EQ(printable("\u202Ea\u202C\u2066b\u2069\u2028\uFFFE\uFFFF\xE2z"), "?a??b?????z");
}

}  // namespace
}  // namespace propsynth::report
