#include "support/sbml_text.hpp"
#include "workspace.hpp"

namespace propsynth::cli {
namespace {

using nlohmann::json;
using support::Sbml;
using testing::HasSubstr;
using testing::Not;
using Edits = Workspace;

Sbml conversion(const std::string& from, const std::string& to, const std::string& constant, double value) {
  return Sbml()
      .species(from, 100)
      .species(to, 0)
      .parameter(constant, value)
      .parameter("loss", 0.1)
      .reaction({{from, 1}}, {{to, 1}}, constant + '*' + from)
      .reaction({{to, 1}}, {}, "loss*" + to);
}

std::string in_moles(Sbml model, int scale) {
  model.add(
      "UnitDefinitions",
      fmt::format(
          R"(<unitDefinition id="amount"><listOfUnits><unit kind="mole" exponent="1" scale="{}" multiplier="1"/></listOfUnits></unitDefinition>)",
          scale));
  return model.text(R"(substanceUnits="amount")");
}

TEST_F(Edits, TheCulpritComesFirstAndAnIdleEditIsSaidToBeSo) {
  write("old.xml", conversion("A", "B", "k", 1).parameter("spare", 1).text());
  write("new.xml", conversion("A", "B", "k", 5).parameter("spare", 2).reaction({{"A", 1}}, {}, "0.001*A").text());
  const Outcome outcome = shell("propsynth diff old.xml new.xml --markdown d.md");
  const json edits = json::parse(outcome.out)["edits"];
  ASSERT_EQ(edits.size(), 3);
  EXPECT_EQ(edits[0]["id"], "k");
  EXPECT_EQ(edits[0]["old"], 1);
  EXPECT_EQ(edits[0]["new"], 5);
  EXPECT_GT(edits[0]["explains"], 0.97);
  EXPECT_EQ(edits[1]["id"], "r3");
  EXPECT_TRUE(edits[1]["old"].is_null());
  EXPECT_THAT(outcome.err, HasSubstr("k 1 → 5 explains"));
  EXPECT_THAT(outcome.err, HasSubstr("no effect under any condition: spare."));
  EXPECT_THAT(read("d.md"), HasSubstr("| k | 1 → 5 |"));
}

TEST_F(Edits, TwoThatWorkOnlyTogetherGetHalfEach) {
  const auto model = [](double on) {
    return conversion("A", "B", "k", 1).parameter("p", on).parameter("q", on).reaction({{"A", 1}}, {}, "p*q*A").text();
  };
  write("old.xml", model(0));
  write("new.xml", model(1));
  const json edits = json::parse(shell("propsynth diff old.xml new.xml --stimuli none").out)["edits"];
  ASSERT_EQ(edits.size(), 2);
  for (const json& edit : edits) EXPECT_NEAR(edit["explains"], 0.5, 0.01);
}

TEST_F(Edits, RulesEventsAndSettingsAreEditsToo) {
  write("old.xml",
        conversion("A", "B", "k", 1).parameter("y", 0).rule("y", "2*B").event("time >= 2", {{"A", "50"}}).text());
  write("new.xml",
        conversion("A", "B", "k", 1).parameter("y", 0).rule("y", "3*B").event("time >= 3", {{"A", "50"}}).text());
  std::map<std::string, json> by_kind;
  for (const json& edit : json::parse(shell("propsynth diff old.xml new.xml --set-new loss=0.2").out)["edits"])
    by_kind[edit["kind"]] = edit;
  EXPECT_EQ(by_kind["rule"]["id"], "y");
  EXPECT_EQ(by_kind["event"]["new"], "when 3 <= time: A = 50");
  EXPECT_EQ(by_kind["setting"]["old"], 0.1);
  for (const auto& [kind, edit] : by_kind) EXPECT_GT(edit["explains"], 0.02) << kind;
}

TEST_F(Edits, RenamedIdsAreFollowedByStructureEvenBesideAnEdit) {
  write("old.xml", conversion("A", "B", "k", 1).text());
  write("renamed.xml", conversion("X", "Y", "c", 1).text());
  write("edited.xml", conversion("X", "Y", "c", 4).text());
  const json renames{{"A", "X"}, {"B", "Y"}, {"k", "c"}};
  const json same = json::parse(output_of("propsynth diff old.xml renamed.xml"));
  EXPECT_EQ(same["renamed"], renames);
  EXPECT_TRUE(same["edits"].empty());
  const json edited = json::parse(shell("propsynth diff old.xml edited.xml").out);
  EXPECT_EQ(edited["renamed"], renames);
  EXPECT_EQ(edited["edits"][0]["id"], "c");

  output_of("propsynth old.xml -o p.json");
  EXPECT_THAT(shell("propsynth check renamed.xml p.json").err, HasSubstr("Renamed: A → X, B → Y."));
  output_of("propsynth check renamed.xml p.json --update");
  EXPECT_FALSE(property_of(json::parse(read("p.json")), "X.sustained").is_null());
}

TEST_F(Edits, ANameIsFollowedButASimilarSpeciesIsNeverOffered) {
  const auto model = [](std::initializer_list<std::pair<std::string, std::string>> species) {
    Sbml sbml;
    for (const auto& [id, name] : species) sbml.species(id, 1, {.name = name}).reaction({{id, 1}}, {}, id);
    return sbml.text();
  };
  write("old.xml", model({{"Erk1", "p44"}, {"Erk2", "p42"}}));
  write("renamed.xml", model({{"Mapk3", "p44"}, {"Erk2", "p42"}, {"Mek", "kinase"}}));
  write("removed.xml", model({{"Erk2", "p42"}}));
  output_of("propsynth old.xml --species Erk1 -o p.json");
  output_of("propsynth check renamed.xml p.json");
  const Outcome removed = shell("propsynth check removed.xml p.json");
  EXPECT_EQ(removed.status, 1);
  EXPECT_THAT(removed.out + removed.err, Not(HasSubstr("Erk2")));
}

TEST_F(Edits, AnotherAnnotationRulesOutARenameUnlessTheNameStays) {
  const auto model = [](const std::string& id, const std::string& name, int entry) {
    const std::string species = fmt::format(
        R"(<species id="{}" name="{}" compartment="cell" initialConcentration="1" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false">)"
        R"(<annotation><RDF xmlns="urn:rdf"><Description><is><Bag><li resource="urn:chebi:{}"/></Bag></is></Description></RDF></annotation></species>)",
        id, name, entry);
    return Sbml().add("Species", species).reaction({{id, 1}}, {}, id).text();
  };
  write("old.xml", model("A", "ethanol", 1));
  write("corrected.xml", model("B", "ethanol", 2));
  write("replaced.xml", model("B", "lactate", 2));
  output_of("propsynth diff old.xml corrected.xml");
  EXPECT_EQ(shell("propsynth diff old.xml replaced.xml").status, 1);
}

TEST_F(Edits, DeclaredUnitsAreConvertedUnlessOnlyTheDeclarationChanged) {
  const auto model = [](double scale) {
    return Sbml()
        .species("A", 100 * scale)
        .species("B", 0)
        .parameter("V", 20 * scale)
        .parameter("K", 30 * scale)
        .reaction({{"A", 1}}, {{"B", 1}}, "V*A/(K + A)");
  };
  write("nano.xml", in_moles(model(1), -9));
  write("micro.xml", in_moles(model(1e-3), -6));
  write("relabelled.xml", in_moles(model(1), -6));
  write("wrong.xml", in_moles(model(2e-3), -6));
  for (const json& edit : json::parse(output_of("propsynth diff nano.xml micro.xml"))["edits"])
    EXPECT_EQ(edit["kind"], "conversion");
  output_of("propsynth nano.xml --at '3: A+=50' -o p.json");
  output_of("propsynth check micro.xml p.json");
  output_of("propsynth check relabelled.xml p.json");
  EXPECT_EQ(shell("propsynth check wrong.xml p.json").status, 1);
}

TEST_F(Edits, AChosenDoseIsConvertedWithWhatItFills) {
  const auto model = [](double scale) {
    return Sbml()
        .species("A", 0)
        .parameter("dose", 0)
        .initially("A", "dose")
        .parameter("K", 30 * scale)
        .reaction({{"A", 1}}, {}, "K*A/(K + A)");
  };
  write("nano.xml", in_moles(model(1), -9));
  write("micro.xml", in_moles(model(1e-3), -6));
  write("relabelled.xml", in_moles(model(1), -6));
  output_of(
      "propsynth nano.xml -o p.json && propsynth check micro.xml p.json && propsynth check relabelled.xml p.json");
}

TEST_F(Edits, ABriefTransientAndTheOrderOfEventsAreBlamed) {
  const auto transient = [](double k) {
    return conversion("A", "B", "k", k).reaction({{"B", 1}}, {}, "1000*B").text();
  };
  write("old.xml", transient(1000));
  write("new.xml", transient(3000));
  EXPECT_EQ(json::parse(shell("propsynth diff old.xml new.xml --time 100").out)["edits"][0]["explains"], 1);
  write("old.xml",
        conversion("A", "B", "k", 1).event("time >= 2", {{"A", "50"}}).event("time >= 2", {{"A", "500"}}).text());
  write("new.xml",
        conversion("A", "B", "k", 1).event("time >= 2", {{"A", "500"}}).event("time >= 2", {{"A", "50"}}).text());
  const json edit = json::parse(shell("propsynth diff old.xml new.xml").out)["edits"].at(0);
  EXPECT_EQ(edit["id"], "order of events");
  EXPECT_EQ(edit["explains"], 1);
}

TEST_F(Edits, EitherSideMayBeARevisionInGit) {
  write("m.xml", conversion("A", "B", "k", 1).text());
  output_of("git init -q && git add m.xml && git -c user.name=test -c user.email=test@example.org commit -qm first");
  write("m.xml", conversion("A", "B", "k", 5).text());
  EXPECT_THAT(shell("propsynth diff HEAD:m.xml m.xml").err, HasSubstr("k 1 → 5"));
  EXPECT_THAT(shell("mkdir sub && cd sub && propsynth diff ../m.xml HEAD:../m.xml").err, HasSubstr("k 5 → 1"));
  const Outcome missing = shell("propsynth diff HEAD~4:m.xml m.xml");
  EXPECT_EQ(missing.status, 2);
  EXPECT_THAT(missing.err, HasSubstr("HEAD~4:m.xml: there is no such file"));
}

}  // namespace
}  // namespace propsynth::cli
