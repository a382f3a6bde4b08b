#include <nlohmann/json.hpp>

#include "support/sbml_text.hpp"
#include "workspace.hpp"

namespace propsynth::cli {
namespace {

using Commands = Workspace;
using nlohmann::json;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST_F(Commands, HelpShowsExamples) {
  for (const std::string& command : Words{"", "synth", "check", "diff", "simulate", "mapk.xml"}) {
    EXPECT_THAT(output_of("propsynth " + command + " --help"), HasSubstr("Examples:\n  propsynth "));
  }
  EXPECT_THAT(output_of("propsynth --version"), StartsWith("propsynth 0."));
}

TEST_F(Commands, TheExampleCascadeOscillatesAndItsPropertiesHold) {
  const Outcome outcome = shell("propsynth mapk.xml --species Erk -o p.json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("ppERK"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("\x1b")));
  const json active = property_of(json::parse(read("p.json")), "ppERK.oscillating");
  EXPECT_EQ(active["species"], json({"ppERK"}));
  EXPECT_EQ(active["template"], "oscillating");
  EXPECT_GT(active["classifier"][0]["votes"], 10);
  EXPECT_EQ(shell("propsynth check mapk.xml p.json").status, 0);
  EXPECT_EQ(shell("propsynth check mapk.xml p.json --set KI=1e6").status, 1);
}

TEST_F(Commands, CheckTakesTheStoredSetupExceptTheSeed) {
  write("p.json", R"json({"format": "propsynth/1", "properties": [{"id": "mine", "formula": "G<=1 (X > 6)"}],
    "setup": {"time": 2, "seed": 9, "vary": 0.01, "probability": 0.8, "set": {"X": 7, "S": 1}}})json");
  EXPECT_EQ(shell("propsynth check adaptation.xml p.json").status, 1);
  const json result = json::parse(output_of("propsynth check adaptation.xml p.json --set S=7 --samples 100"));
  EXPECT_EQ(result["setup"]["set"], json({{"S", 7}, {"X", 7}}));
  EXPECT_EQ(result["setup"]["seed"], 1);
  EXPECT_EQ(result["setup"]["probability"], 0.8);
  EXPECT_EQ(result["results"][0]["satisfied"], 100);
}

TEST_F(Commands, SimulateMatchesTheClosedForm) {
  const std::string table = output_of("propsynth simulate adaptation.xml --species X --time 2 --points 2");
  const std::string start = "time,X\n0,1\n2,";
  ASSERT_THAT(table, StartsWith(start));
  EXPECT_NEAR(std::stod(table.substr(start.size())), 4 - 3 * std::exp(-2), 1e-3);
}

TEST_F(Commands, TimeIsConvertedToTheModelsUnit) {
  EXPECT_EQ(output_of("propsynth simulate enzyme.xml --time 1.5min"),
            output_of("propsynth simulate enzyme.xml --time 90"));
}

TEST_F(Commands, SimulateShowsTheSamplesThatCheckSees) {
  const std::string simulate = "propsynth simulate adaptation.xml --species X --time 1 --points 2 --seed 5 ";
  const int above = std::stoi(output_of(simulate + "--samples 200 | awk -F, '$2 == \"0\" && $3 > 1' | wc -l"));
  const Outcome check = shell("propsynth check adaptation.xml --formula 'X > 1' --seed 5 --samples 200");
  EXPECT_EQ(check.status, 1);
  EXPECT_EQ(json::parse(check.out)["results"][0]["satisfied"], above);
  EXPECT_EQ(output_of(simulate + "--sample 77"), output_of(simulate + "--samples 200 | grep -E '^(sample|77),'"));
}

TEST_F(Commands, SaysWhichHorizonItChoseUnlessQuiet) {
  EXPECT_THAT(shell("propsynth simulate enzyme.xml").err, HasSubstr(" s, 201 points, chosen from the dynamics"));
  EXPECT_EQ(shell("propsynth simulate enzyme.xml --quiet").err, "");
}

TEST_F(Commands, OutputDoesNotDependOnThreads) {
  for (const std::string& command : Words{"enzyme.xml", "simulate mapk.xml --samples 150 --points 20",
                                          "simulate mapk.xml --samples 1000 --summary --vary-parameters 5%",
                                          "check mapk.xml --formula 'F<=600 (ppERK > 270)' --formula 'RAF > 85.7'"}) {
    const Outcome one = shell("propsynth " + command + " --threads 1");
    const Outcome two = shell("propsynth " + command + " --threads 2");
    EXPECT_LE(one.status, 1) << one.err;
    EXPECT_TRUE(one.out == two.out) << command;
    EXPECT_EQ(one.err, two.err);
  }
}

TEST_F(Commands, OnlyClassifyingLoadsLibTorch) {
  const auto loaded = [&](const std::string& command) {
    return shell("LD_DEBUG=files propsynth " + command).err.find("libtorch") != std::string::npos;
  };
  EXPECT_TRUE(loaded("enzyme.xml --species P"));
  for (const char* command : {"--help", "simulate enzyme.xml", "check enzyme.xml --formula 'F<=9 P > 0'",
                              "enzyme.xml --species P --template sustained"}) {
    EXPECT_FALSE(loaded(command)) << command;
  }
}

TEST_F(Commands, AJumpJustAfterTheStartSetsNoHorizon) {
  write("m.xml", support::Sbml()
                     .species("A", 9)
                     .species("B", 1)
                     .reaction({{"B", 1}}, {}, "B")
                     .event("time > 0", {{"A", "3"}})
                     .text());
  const json stored = json::parse(output_of("propsynth m.xml"));
  EXPECT_GT(stored["setup"]["time"], 1);
  EXPECT_EQ(stored["skipped"], json::array());
}

TEST_F(Commands, GuardsSurviveAHighThreshold) {
  EXPECT_THAT(shell("propsynth enzyme.xml --kind guard --threshold 1e5").err, testing::HasSubstr("Certified 4 of 4"));
}

TEST_F(Commands, SpeciesWhoseHorizonRetreatsAreStillRelated) {
  // The first species explodes in some samples, and the last is over long before.
  write("b.net",
        "begin species\n1 A() 1\n2 C() 100\n3 D() 0\n4 E() 0\n5 Q() 1\nend species\n"
        "begin reactions\n1 1,1 1,1,1 0.003\n2 2 3 0.02\n3 3 4 0.02\n4 5 0 10\nend reactions\n");
  EXPECT_THAT(shell("propsynth b.net --vary S1=0.1:3 --kind relation --species S2 --species S3 --species S5").err,
              testing::HasSubstr("relation: "));
}

}  // namespace
}  // namespace propsynth::cli
