#include "support/sbml_text.hpp"
#include "workspace.hpp"

namespace propsynth::cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Revisions : public Workspace {
 protected:
  json stored() { return json::parse(read("p.json")); }
  json results(const std::string& arguments, int status) {
    const Outcome outcome = shell("propsynth " + arguments);
    EXPECT_EQ(outcome.status, status) << arguments << '\n' << outcome.err;
    messages = outcome.err;
    return json::parse(outcome.out);
  }

  std::string messages;
};

TEST_F(Revisions, AFailureComesWithACommandThatReplaysIt) {
  output_of("propsynth enzyme.xml -o p.json");
  const json range = property_of(results("check enzyme.xml p.json --set k3=0.02 --junit r.xml --markdown r.md", 1),
                                 "ES.range", "results");
  const std::string peak = output_of(range["counterexample"]["command"].get<std::string>() +
                                     R"( | awk -F, 'NR > 1 && $3 > m {m = $3} END {printf "%.3g", m}')");
  EXPECT_THAT(range["message"].get<std::string>(), HasSubstr("ES's peak is " + peak + ", expected "));
  EXPECT_EQ(output_of("xmllint --xpath 'count(//testcase[@name=\"ES.range\"]/failure)' r.xml"), "1\n");
  EXPECT_THAT(read("r.md"), HasSubstr("| ES.range | violated"));
  const json shapes = results("check enzyme.xml p.json --kind shape", 0);
  for (const json& result : shapes["results"]) EXPECT_EQ(property_of(stored(), result["id"])["kind"], "shape");
}

TEST_F(Revisions, ARenamedSpeciesThatTheFileCannotRecogniseFailsUntilItIsMapped) {
  output_of(R"(propsynth enzyme.xml -o p.json && sed -E 's/"P"/"Product"/' enzyme.xml >new.xml)");
  json earlier = stored();
  earlier.erase("quantity_identities");
  write("p.json", earlier.dump());
  const json found = results("check new.xml p.json", 1);
  EXPECT_THAT(property_of(found, "P.range", "results")["message"].get<std::string>(), HasSubstr("no quantity 'P'"));
  EXPECT_EQ(property_of(found, "S.range", "results")["verdict"], "holds");
  results("check new.xml p.json --rename P=Product", 0);
  EXPECT_THAT(shell("propsynth check new.xml p.json --rename Q=Product").err, HasSubstr("never mention 'Q'"));
  results("check new.xml p.json --rename P=Product --update", 0);
  EXPECT_THAT(property_of(stored(), "Product.range")["description"].get<std::string>(),
              testing::StartsWith("Product is"));
  results("check new.xml p.json", 0);
}

TEST_F(Revisions, TimesFollowAChangeOfUnit) {
  write("p.json", R"json({"format": "propsynth/1", "setup": {"time": 1, "time_unit": "minute"},
    "properties": [{"id": "done", "formula": "F<=1 (P > 4e-7)"}]})json");
  EXPECT_EQ(results("check enzyme.xml p.json", 0)["results"][0]["formula"], "F<=60 (P > 4e-07)");
  EXPECT_THAT(messages, HasSubstr("time unit is minute but the model's is second; times are converted"));
}

TEST_F(Revisions, AnUpdateRefitsOnlyWhatIsSynthesizedAndViolated) {
  output_of("propsynth adaptation.xml -o p.json");
  json before = stored();
  const std::string untouched = read("p.json");
  results("check adaptation.xml p.json --update", 0);
  EXPECT_EQ(read("p.json"), untouched);

  // X does not depend on k1, and R does.
  for (json& property : before["properties"]) {
    if (property["id"] == "R.levels") property["formula"] = "G<=1 (R < -1)";
    if (property["id"] == "R.range") property["owner"] = "lab";
  }
  before["properties"].push_back({{"id", "mine"}, {"formula", "X>0"}});
  write("p.json", before.dump());
  const json after = results("check adaptation.xml p.json --set k1=5 --update", 1);
  for (const json& result : after["results"])
    EXPECT_EQ(result["verdict"] == "holds", result["id"] != "R.levels") << result;
  for (const char* id : {"mine", "R.levels", "X.range", "X.levels"})
    EXPECT_EQ(property_of(stored(), id), property_of(before, id)) << id;
  EXPECT_NE(property_of(stored(), "R.range")["formula"], property_of(before, "R.range")["formula"]);
  EXPECT_EQ(property_of(stored(), "R.range")["owner"], "lab");
}

TEST_F(Revisions, AnUpdateAndADiffFollowAddedAndRemovedSpecies) {
  output_of(R"(propsynth enzyme.xml -o p.json && sed -E 's/"P"/"Q"/; s/"Product"/"Other"/' enzyme.xml >renamed.xml)");
  output_of(R"(sed 's/"Q" stoichiometry="1"/"Q" stoichiometry="2"/' renamed.xml >new.xml)");
  results("check new.xml p.json --update", 0);
  EXPECT_TRUE(property_of(stored(), "P.range").is_null());
  EXPECT_FALSE(property_of(stored(), "Q.range").is_null());

  const json changes = results("diff enzyme.xml new.xml", 1)["changes"];
  EXPECT_EQ(changes[0]["species"], "P");
  EXPECT_EQ(changes[0]["status"], "removed");
  EXPECT_EQ(changes[1]["status"], "added");
  EXPECT_EQ(changes[2]["status"], "unchanged");
  results("diff enzyme.xml renamed.xml --rename P=Q", 0);
}

TEST_F(Revisions, ADiffMeasuresTheChange) {
  // X settles at k3 S / k4, so at 4 and then at 8.
  output_of(R"(sed 's/id="k3" value="1"/id="k3" value="2"/' adaptation.xml >new.xml)");
  const json change = results("diff adaptation.xml new.xml --species X --time 10", 1)["changes"][0];
  EXPECT_NEAR(change["final"]["old"].get<double>(), 4, 0.1);
  EXPECT_NEAR(change["final"]["new"].get<double>(), 8, 0.2);
  EXPECT_THAT(messages, HasSubstr("higher final level"));
}

TEST_F(Revisions, FormulasComeFromATextFile) {
  write("f.txt", "\xEF\xBB\xBF# Adaptation\r\n\r\nrises: F<=2 (X > 2)  # soon\r\n  G<=2 (\"X\" > 0)\r\n");
  const json found = results("check adaptation.xml f.txt", 0)["results"];
  EXPECT_EQ(found[0]["id"], "rises");
  EXPECT_EQ(found[1]["id"], "line-4");
  write("f.txt", "X > 0\nX >\n");
  EXPECT_THAT(shell("propsynth check adaptation.xml f.txt").err, HasSubstr("f.txt: line 2: column 4"));
}

TEST_F(Revisions, WrittenAndStoredFilesMatchTheSchemaAndStillHold) {
  const auto validate = [&](const std::string& file) {
    return shell("/usr/bin/python3 -m jsonschema -i " + file + " " PROPSYNTH_SOURCE_DIR "/docs/properties.schema.json")
        .status;
  };
  output_of("propsynth mapk.xml --slack 5% --vary ERK=2% --set KI=9 --species Erk -o p.json");
  EXPECT_EQ(validate("p.json"), 0);
  write("bad.json", R"({"format": "propsynth/1", "properties": [{"id": "a"}]})");
  EXPECT_NE(validate("bad.json"), 0);
  const std::string old = PROPSYNTH_SOURCE_DIR "/tests/properties/format-1.json";
  EXPECT_EQ(validate(old), 0);
  results("check adaptation.xml " + old, 0);
}

TEST_F(Revisions, SwappedNamesSwapIds) {
  output_of(
      R"(propsynth adaptation.xml -o p.json && sed -E 's/\bR\b/T_/g; s/\bX\b/R/g; s/\bT_\b/X/g' adaptation.xml >new.xml)");
  results("check new.xml p.json --rename R=X --rename X=R --update", 0);
  const json document = stored();
  for (const json& property : document["properties"])
    EXPECT_THAT(property["id"].get<std::string>(),
                testing::StartsWith(property["species"][0].get<std::string>() + '.'));
}

TEST_F(Revisions, AnUpdateThatFailsOrWouldLoseSomethingChangesNothing) {
  output_of("propsynth adaptation.xml --scan S=2,8 -o p.json");
  const std::string before = read("p.json");
  for (const std::string options : {"--set S=3", "--set k1=3 --species X", "--set k1=3 --junit /dev/full"}) {
    EXPECT_EQ(shell("propsynth check adaptation.xml p.json --update " + options).status, 2) << options;
    EXPECT_EQ(read("p.json"), before);
  }
  results("check adaptation.xml p.json --update --probability 0.8", 0);
  EXPECT_EQ(stored()["setup"]["probability"], 0.8);
}

TEST_F(Revisions, ADiffCountsSpeciesOnceAndMoleculesAlike) {
  results("diff adaptation.xml --scan S=2,4,8 --set-new k1=3", 1);
  EXPECT_THAT(messages, HasSubstr(" of 2 species changed"));
  write("old.xml", support::Sbml().species("A", 20).reaction({{"A", 1}}, {}, "A").text());
  EXPECT_EQ(results("diff old.xml --engine ssa --kind guard --set-new A=200.5", 1)["setup"]["molecules"], 1);
}

}  // namespace
}  // namespace propsynth::cli
