#include "workspace.hpp"

namespace propsynth::cli {
namespace {

using Conditions = Workspace;
using nlohmann::json;
using testing::HasSubstr;

TEST_F(Conditions, OneFileHoldsAllAndFailsIfTheyAreSwapped) {
  output_of("propsynth enzyme.xml --species ES --condition active --condition 'dead: disable catalysis' -o p.json");
  json stored = json::parse(read("p.json"));
  EXPECT_EQ(property_of(stored, "ES.sustained@dead")["condition"], "dead");
  EXPECT_EQ(shell("propsynth check enzyme.xml p.json").status, 0);
  EXPECT_EQ(
      shell("/usr/bin/python3 -m jsonschema -i p.json " PROPSYNTH_SOURCE_DIR "/docs/properties.schema.json").status, 0);
  const json dead = json::parse(output_of("propsynth check enzyme.xml p.json --condition dead"));
  for (const json& result : dead["results"]) EXPECT_EQ(result["condition"], "dead");
  EXPECT_THAT(shell("propsynth check enzyme.xml p.json --condition daed").err,
              HasSubstr("nothing to check under the condition daed"));

  std::swap(stored["setup"]["conditions"][0]["name"], stored["setup"]["conditions"][1]["name"]);
  write("p.json", stored.dump());
  const Outcome swapped = shell("propsynth check enzyme.xml p.json");
  EXPECT_EQ(swapped.status, 1);
  EXPECT_THAT(swapped.out, HasSubstr("--disable catalysis"));
  EXPECT_EQ(shell("propsynth check enzyme.xml p.json --update").status, 0);
  EXPECT_FALSE(property_of(json::parse(read("p.json")), "ES.sustained@active").is_null());
}

TEST_F(Conditions, AFormulaIsCheckedAtEachDose) {
  const json results =
      json::parse(shell("propsynth check adaptation.xml --formula 'F<=20 X > 5' --scan S=1:100:3").out)["results"];
  EXPECT_EQ(results[0]["verdict"], "violated");
  EXPECT_EQ(results[1]["condition"], "S=10");
  EXPECT_EQ(results[1]["verdict"], "holds");
}

TEST_F(Conditions, AScanSaysWhereTheShapeChanges) {
  EXPECT_THAT(shell("propsynth adaptation.xml --species X --scan S=1,4,8").err,
              testing::ContainsRegex("steady at S=1, sustained at S=4 to 8; half way at"));
}

TEST_F(Conditions, APetabTableIsReadAsPeopleSaveIt) {
  const std::string simulate = "propsynth simulate adaptation.xml --time 1 --points 2 ";
  const std::string expected = output_of(simulate + "--condition 'a: S=2.5, X=2' --condition b:X=3");
  EXPECT_THAT(expected, testing::StartsWith("condition,time,R,X\na,0,1,2\n"));
  for (const char* table : {"conditionId\tconditionName\tS\tX\na\tA, b\t2.5\tk1\nb\t\tNaN\t3\n",
                            "My doses\r\n\r\nCONDITIONID;s;x;\r\n a ;2,5;2;\r\n;;;\r\nb;;3"}) {
    write("c.tsv", table);
    EXPECT_EQ(output_of(simulate + "--conditions c.tsv"), expected);
  }
  write("c.tsv", "conditionId,S\na,1\nb,1x\n");
  EXPECT_THAT(shell(simulate + "--conditions c.tsv").err, HasSubstr("c.tsv: line 3, column 'S': expected a number"));
}

TEST_F(Conditions, AnEventThatReplacesASetValueIsMentioned) {
  std::string model = read("adaptation.xml");
  const std::string math = R"(<math xmlns="http://www.w3.org/1998/Math/MathML">)";
  model.insert(
      model.find("</model>"),
      R"(<listOfEvents><event id="wash" useValuesFromTriggerTime="true"><trigger initialValue="true" persistent="true">)" +
          math +
          R"(<apply><gt/><ci>R</ci><cn>1.2</cn></apply></math></trigger><listOfEventAssignments><eventAssignment variable="X">)" +
          math + "<cn>0</cn></math></eventAssignment></listOfEventAssignments></event></listOfEvents>");
  write("m.xml", model);
  EXPECT_THAT(shell("propsynth simulate m.xml --time 1 --set X=2 -q").err,
              HasSubstr("only until the event wash assigns it"));
}

}  // namespace
}  // namespace propsynth::cli
