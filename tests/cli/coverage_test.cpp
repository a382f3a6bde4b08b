#include "support/sbml_text.hpp"
#include "workspace.hpp"

namespace propsynth::cli {
namespace {

using nlohmann::json;
using support::Sbml;
using testing::HasSubstr;
using testing::Not;
using CoverageCommand = Workspace;

std::string two_decays() {
  return Sbml()
      .species("A", 1)
      .species("B", 1)
      .parameter("a", 1)
      .parameter("b", 1)
      .parameter("unused", 3)
      .reaction({{"A", 1}}, {}, "a*A")
      .reaction({{"B", 1}}, {}, "b*B")
      .text();
}

TEST_F(CoverageCommand, FactorsAreThoseOfTheClosedForm) {
  write("m.xml", two_decays());
  // The half time is ln(2)/a, so this holds for a from 0.77 to 1.39.
  write("p.txt", "half: 0.5 < half_time[0,50](A) < 0.9\n");
  const json found = json::parse(output_of("propsynth coverage m.xml p.txt --markdown c.md --report c.html"));
  for (const char* id : {"a", "r1"}) {
    const json element = property_of(found, id, "elements");
    EXPECT_EQ(element["down"], 0.7);
    EXPECT_EQ(element["up"], 1.5);
    EXPECT_EQ(element["property"], "half");
  }
  EXPECT_TRUE(property_of(found, "b", "elements")["up"].is_null());
  EXPECT_EQ(found["covered"], 0.5);
  EXPECT_EQ(found["inert"], json::array({"unused"}));
  EXPECT_THAT(read("c.md"), HasSubstr("| b | constant | none | none | nothing |"));
  EXPECT_THAT(read("c.html"), HasSubstr("guard 2 of 4"));
  EXPECT_EQ(shell("propsynth coverage m.xml p.txt --least 50%").status, 0);
  EXPECT_EQ(shell("propsynth coverage m.xml p.txt --least 51%").status, 1);
  const Outcome broken = shell("echo 'wrong: G<=1 (B > 5)' >>p.txt && propsynth coverage m.xml p.txt");
  EXPECT_EQ(broken.status, 1);
  EXPECT_EQ(json::parse(broken.out)["failing"], json::array({"wrong"}));
}

TEST_F(CoverageCommand, ACheckFailsAtEachFactorOnThePropertyNamed) {
  copy_model("absorption.xml");
  output_of("propsynth absorption.xml -o p.json");
  const json found = json::parse(output_of("propsynth coverage absorption.xml p.json"));
  EXPECT_EQ(found, json::parse(output_of("propsynth coverage absorption.xml p.json --threads 1")));
  for (const auto& [id, value] : {std::pair("ka", 1.2), {"Vmax", 8}, {"Km", 5}}) {
    const json element = property_of(found, id, "elements");
    for (const std::string way : {"down", "up"}) {
      const Outcome checked = shell(
          fmt::format("propsynth check absorption.xml p.json --set {}={}", id, value * element[way].get<double>()));
      EXPECT_EQ(property_of(json::parse(checked.out), element["property_" + way], "results")["verdict"], "violated")
          << id << way;
    }
  }
}

}  // namespace
}  // namespace propsynth::cli
