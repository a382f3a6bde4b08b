#include "workspace.hpp"

namespace propsynth::cli {
namespace {

using testing::HasSubstr;
using testing::Not;

class Reports : public Workspace {
 protected:
  /// Also that each of its plots is a well-formed file by itself.
  std::string page(const std::string& arguments) {
    shell("rm -f r.html; propsynth " + arguments + " --report r.html");
    output_of(
        "(echo '<all>'; sed -n '/<svg/,/<\\/svg>/p' r.html | sed 's/^<figure>//; s/<button.*//'; echo '</all>') | "
        "xmllint --noout -");
    return read("r.html");
  }
};

TEST_F(Reports, ShowEachSpeciesAndKeepAModelsTextAsText) {
  output_of(R"(sed 's/name="Product"/name="\&lt;script\&gt;\&quot;{{x}}"/' enzyme.xml >m.xml)");
  const std::string html = page("m.xml -o p.json");
  EXPECT_THAT(html, HasSubstr("<h2>P (&lt;script&gt;&quot;{{x}})</h2>"));
  EXPECT_THAT(html, HasSubstr("time (second)"));
  EXPECT_EQ(output_of("grep -c '<svg' r.html"), "4\n");
  EXPECT_THAT(html, Not(testing::ContainsRegex("(src|href)=\"http|nan|inf")));
  EXPECT_THAT(page("check m.xml p.json --set k3=0.03"),
              testing::AllOf(HasSubstr("sample 0</text>"), HasSubstr("fill=\"#d55e00\"")));
}

TEST_F(Reports, OverlayWhatIsCompared) {
  EXPECT_THAT(page("diff enzyme.xml --set-new k3=0.03"),
              testing::AllOf(HasSubstr(">old</text>"), HasSubstr(">new</text>")));
  EXPECT_THAT(page("adaptation.xml --scan S=2,4"), testing::AllOf(HasSubstr(">S=2</text>"), HasSubstr(">S=4</text>")));
  write("claims.txt", "G[9,10] (7 <= X <= 9)\n");
  EXPECT_THAT(page("calibrate adaptation.xml claims.txt --time 10 --parameter k3=0.1:10"),
              testing::AllOf(HasSubstr(">before</text>"), HasSubstr(">after</text>")));
  EXPECT_THAT(page("batch enzyme.xml -o 'a b'"), HasSubstr(R"(<a href="a%20b/enzyme.json">)"));
}

}  // namespace
}  // namespace propsynth::cli
