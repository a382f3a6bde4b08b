#include "workspace.hpp"

namespace propsynth::cli {
namespace {

using Calibration = Workspace;
using nlohmann::json;
using testing::HasSubstr;

TEST_F(Calibration, RecoversWhatThePropertiesFixAndShowsWhatTheyLeaveOpen) {
  output_of(
      R"(propsynth enzyme.xml -o p.json && sed 's/id="k3" value="0.1"/id="k3" value="7"/' enzyme.xml >wrong.xml)");
  const std::string command =
      "propsynth calibrate wrong.xml p.json --parameter k3=0.003:30 --parameter k2=1e-8:1e-4 --parameter E=1e-8:1e-4 "
      "--write-model fit.xml";
  const std::string text = output_of(command + " --threads 2");
  const json result = json::parse(text);
  EXPECT_NEAR(result["parameters"]["k3"].get<double>(), 0.1, 0.005);
  EXPECT_NEAR(result["parameters"]["E"].get<double>(), 2e-7, 5e-9);
  EXPECT_EQ(result["ranges"]["k2"], json({1e-8, 1e-4}));
  EXPECT_LT(result["ranges"]["k3"][1], 0.11);
  output_of("propsynth check fit.xml p.json --seed 8");
  EXPECT_EQ(output_of("diff <(xmllint --c14n wrong.xml) <(xmllint --c14n fit.xml) | grep -c '^>' || true"), "3\n");
  EXPECT_EQ(output_of(command + " --threads 1"), text);
}

TEST_F(Calibration, APeakThatAThinnedGridMissesDoesNotMisleadTheSearch) {
  write("spike.net",
        "begin parameters\n1 k 100\n2 d 2\nend parameters\nbegin species\n1 A() 100\n2 B() 0\n3 C() 0\nend species\n"
        "begin reactions\n1 1 2 k\n2 2 3 d\nend reactions\nbegin groups\n1 b 2\nend groups\n");
  // The peak is at the first step, and the slack puts all the shape's times on even steps.
  output_of("propsynth spike.net --time 300 --points 2001 --slack 1% -o p.json");
  const json result = json::parse(output_of("propsynth calibrate spike.net p.json --parameter d=0.1:100"));
  EXPECT_NEAR(result["parameters"]["d"].get<double>(), 2, 0.1);
}

TEST_F(Calibration, NamesThePropertiesThatCannotBeMet) {
  write("claims.txt", "high: G[9,10] (X > 6)\nlow: G[9,10] (X < 5)\nfine: X < 2\n");
  write("table.tsv",
        "parameterId\tlowerBound\tupperBound\tnominalValue\testimate\nk3\t0."
        "01\t100\t1\t1\nS\t\t\t2\t0\nnoise\t1\t2\t1\t1\n");
  const Outcome outcome =
      shell("propsynth calibrate adaptation.xml claims.txt --parameters table.tsv --time 10 --max-evaluations 2000");
  EXPECT_EQ(outcome.status, 1);
  const json result = json::parse(outcome.out);
  EXPECT_NEAR(result["parameters"]["k3"].get<double>(), 2.75, 0.3);
  EXPECT_EQ(result["results"][2]["verdict"], "holds");
  EXPECT_THAT(outcome.err, HasSubstr("these values came closest"));
}

TEST_F(Calibration, AnInterruptWritesTheBestSoFar) {
  write("claims.txt", "F<=1e5 (ppERK < -1)\n");
  shell(
      "timeout -s INT 0.7 propsynth calibrate mapk.xml claims.txt --time 1e5 --points 5001 --parameter V1=0.1:10 "
      "--parameter V2=0.1:10 -o best.json");
  EXPECT_TRUE(json::parse(read("best.json"))["parameters"].contains("V1"));
}

TEST_F(Calibration, BadRequestsAreRefused) {
  write("claims.txt", "X > 0\n");
  write("table.csv", "parameterId,lowerBound,upperBound\nk3,1,x\n");
  const std::pair<const char*, const char*> cases[] = {
      {"", "nothing to find"},
      {"--parameter k9=1:2", "no quantity 'k9'"},
      {"--parameter k3=2:1", "is inverted"},
      {"--parameter k3=1:1", "is empty"},
      {"--parameter k3=1", "ID=LO:HI"},
      {"--parameter k3=1:2 --set k3=1", "gives it a value"},
      {"--parameter k3=1:2 --write-model adaptation.xml", "would overwrite an input"},
      {"--parameters table.csv", "table.csv: line 2, column 'upperBound': expected a number"},
  };
  for (const auto& [arguments, cause] : cases) {
    const Outcome outcome = shell(std::string("propsynth calibrate adaptation.xml claims.txt ") + arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST_F(Calibration, RecordsFixedValuesAndReplaysWithThem) {
  write("claims.txt", "F<=1 (P > 1)\n");
  write("table.csv", "parameterId,lowerBound,upperBound,nominalValue,estimate\nk3,1,2,,1\nk2,,,2,0\n");
  const json result = json::parse(
      shell("propsynth calibrate enzyme.xml claims.txt --parameters table.csv --set k2=3 --max-evaluations 50").out);
  EXPECT_EQ(result["fixed"]["k2"], 2);
  const std::string replay = result["results"][0]["counterexample"]["command"];
  EXPECT_THAT(replay, HasSubstr("--set k2=3 --set k3="));
  output_of(replay);
}

}  // namespace
}  // namespace propsynth::cli
