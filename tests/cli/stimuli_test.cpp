#include "support/sbml_text.hpp"
#include "workspace.hpp"

namespace propsynth::cli {
namespace {

using nlohmann::json;
using support::Sbml;
using testing::HasSubstr;
using testing::Not;

class Stimuli : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    for (const char* name : {"absorption.xml", "switch.xml"}) copy_model(name);
  }
};

json chosen_as(const json& stored, const std::string& kind) {
  json found = json::array();
  for (const json& condition : stored["setup"].value("conditions", json::array())) {
    if (condition.value("chosen", "") == kind) found.push_back(condition["set"]);
  }
  return found;
}

TEST_F(Stimuli, AZeroDoseIsGivenBelowAndAboveTheMichaelisConstant) {
  const Outcome made = shell("propsynth absorption.xml -o p.json");
  EXPECT_THAT(made.err, HasSubstr("propsynth chose 2 conditions"));
  EXPECT_THAT(made.err, HasSubstr("in 2 of 2 reactions"));
  const json stored = json::parse(read("p.json"));
  EXPECT_EQ(stored["setup"]["conditions"][0], json({{"name", "nominal"}}));
  const json inputs = chosen_as(stored, "input");
  ASSERT_EQ(inputs.size(), 2);
  EXPECT_LT(inputs[0]["dose"], 5);
  EXPECT_GT(inputs[1]["dose"], 25);
  output_of("/usr/bin/python3 -m jsonschema -i p.json " PROPSYNTH_SOURCE_DIR "/docs/properties.schema.json");
  output_of("propsynth check absorption.xml p.json --seed 2");
  // At a low dose only their ratio shows.
  EXPECT_EQ(shell("propsynth check absorption.xml p.json --set Vmax=24 --set Km=15").status, 1);
}

TEST_F(Stimuli, TheNominalPropertiesAndOwnFormulasAreAsWithoutThem) {
  const json plain = json::parse(output_of("propsynth absorption.xml --stimuli none"));
  output_of("propsynth absorption.xml -o p.json");
  const json stored = json::parse(read("p.json"));
  for (const json& property : plain["properties"]) EXPECT_EQ(property_of(stored, property["id"]), property);
  output_of("propsynth check absorption.xml p.json --formula 'G<=10 (Plasma <= 0)'");
  output_of("propsynth check absorption.xml p.json --condition 'slow: ka=0.1'");
  EXPECT_EQ(json::parse(output_of("propsynth check absorption.xml p.json --condition nominal"))["results"].size(),
            plain["properties"].size());
}

TEST_F(Stimuli, InputsThatWorkOnlyTogetherAreFoundWhateverTheirNames) {
  write("m.xml", Sbml()
                     .species("A", 0)
                     .species("B", 0)
                     .species("C", 0)
                     .parameter("mode", 0)
                     .parameter("dose", 0)
                     .reaction({{"A", 1}, {"B", 1}}, {{"C", 1}}, "piecewise(A*B, mode == 2, 0)")
                     .text());
  const json inputs = chosen_as(json::parse(output_of("propsynth m.xml")), "input");
  EXPECT_EQ(inputs, json::parse(R"([{"A": 1, "B": 1, "mode": 2}])"));
}

TEST_F(Stimuli, AModelAtRestIsNudged) {
  const auto model = [](const std::string& rate) {
    return Sbml().species("A", 1).reaction({}, {{"A", 1}}, rate + "*(1 - A)").text();
  };
  write("m.xml", model("1"));
  write("faster.xml", model("3"));
  output_of("propsynth m.xml -o p.json");
  EXPECT_EQ(chosen_as(json::parse(read("p.json")), "nudge").size(), 1);
  EXPECT_EQ(shell("propsynth check faster.xml p.json").status, 1);
}

TEST_F(Stimuli, AnExercisedModelAndOneWithConditionsGetNone) {
  EXPECT_FALSE(json::parse(output_of("propsynth adaptation.xml"))["setup"].contains("conditions"));
  EXPECT_EQ(
      json::parse(output_of("propsynth absorption.xml --condition 'given: dose=2'"))["setup"]["conditions"].size(), 1);
  for (const json& input : chosen_as(json::parse(output_of("propsynth absorption.xml --set dose=0")), "input"))
    EXPECT_FALSE(input.contains("dose"));
}

TEST_F(Stimuli, AFileThatGuardsNothingIsNoPlainSuccess) {
  EXPECT_THAT(shell("propsynth absorption.xml --stimuli none -q -o p.json").err, HasSubstr("guard nothing"));
  EXPECT_THAT(shell("propsynth check absorption.xml p.json -q").err, HasSubstr("guard nothing"));
  EXPECT_EQ(shell("propsynth coverage absorption.xml p.json").status, 1);
}

TEST_F(Stimuli, AnInputThatCannotBeIntegratedIsNamedAndTheRestIsKept) {
  write("m.xml",
        Sbml().species("A", 0).species("B", 1).reaction({}, {{"A", 1}}, "A*A*A").reaction({{"B", 1}}, {}, "B").text());
  const Outcome made = shell("propsynth m.xml");
  EXPECT_EQ(made.status, 0);
  EXPECT_THAT(made.err, HasSubstr("A=1 was tried, and cannot be used"));
  EXPECT_FALSE(property_of(json::parse(made.out), "B.sustained").is_null());
}

TEST_F(Stimuli, AConditionThatNoLongerFitsFailsUntilItIsAccepted) {
  output_of("propsynth absorption.xml -o p.json");
  output_of(
      R"(sed '/id="dose"/d; /<listOfInitialAssignments>/,/<\/listOfInitialAssignments>/d' absorption.xml >new.xml)");
  const Outcome checked = shell("propsynth check new.xml p.json");
  EXPECT_EQ(checked.status, 1);
  EXPECT_THAT(checked.err, HasSubstr("the model no longer has dose"));
  output_of("propsynth check new.xml p.json --update");
  EXPECT_THAT(shell("propsynth check new.xml p.json").err, HasSubstr("guard nothing"));
}

TEST_F(Stimuli, AnUpdateRefitsUnderThem) {
  output_of("propsynth absorption.xml -o p.json");
  output_of(R"(sed 's/id="Vmax" value="8"/id="Vmax" value="2"/' absorption.xml >new.xml)");
  EXPECT_THAT(shell("propsynth check new.xml p.json --update").err, HasSubstr("in 2 of 2 reactions"));
  EXPECT_EQ(shell("propsynth check new.xml p.json --seed 3").status, 0);
  EXPECT_EQ(shell("propsynth check absorption.xml p.json").status, 1);
}

TEST_F(Stimuli, TheOtherSteadyStateIsARootOfTheRateWithinTheTotal) {
  const Outcome made = shell("propsynth switch.xml -o p.json");
  EXPECT_THAT(made.err, HasSubstr("bistable"));
  const json states = chosen_as(json::parse(read("p.json")), "state");
  ASSERT_EQ(states.size(), 1);
  const double on = states[0]["On"];
  EXPECT_GT(on, 3);
  EXPECT_NEAR(on + states[0]["Off"].get<double>(), 10, 0.01);
  EXPECT_NEAR((10 - on) * (0.01 + 6 * on * on / (36 + on * on)), 2 * on, 0.02);

  output_of(R"(sed 's/id="feedback" value="6"/id="feedback" value="4"/' switch.xml >lost.xml)");
  const Outcome lost = shell("propsynth check lost.xml p.json --kind qualitative");
  EXPECT_EQ(lost.status, 1);
  EXPECT_THAT(lost.err, HasSubstr("no longer stays in a second stable state"));
  EXPECT_THAT(shell("propsynth diff lost.xml switch.xml").err,
              HasSubstr("Changed behaviour: the model is now bistable"));
  EXPECT_THAT(shell("propsynth check lost.xml p.json --update").err, HasSubstr("is dropped"));
  EXPECT_THAT(read("p.json"), Not(HasSubstr("other_state")));
}

TEST_F(Stimuli, AnotherStateFollowsTheTotalOfARevision) {
  output_of(R"(propsynth switch.xml -o p.json && sed 's/"10" hasOnly/"7" hasOnly/' switch.xml >less.xml)");
  for (const char* command :
       {"check less.xml p.json", "check switch.xml p.json --set Off=7", "diff switch.xml less.xml"})
    EXPECT_THAT(shell(fmt::format("propsynth {}", command)).err, HasSubstr("no longer stays in a second stable state"))
        << command;
}

TEST_F(Stimuli, AStateFarAboveTheNominalRunIsFound) {
  write("m.xml", Sbml()
                     .species("X", 0.1)
                     .reaction({}, {{"X", 1}}, "0.01 + 10*X^4/(81 + X^4)")
                     .reaction({{"X", 1}}, {}, "X")
                     .text());
  EXPECT_NEAR(chosen_as(json::parse(output_of("propsynth m.xml")), "state").at(0)["X"], 9.927, 0.01);
}

TEST_F(Stimuli, WhereAModelMerelyStopsOrOrbitsIsNoOtherState) {
  write("epidemic.xml", Sbml()
                            .species("S", 0.99)
                            .species("I", 0.01)
                            .species("R", 0)
                            .reaction({{"S", 1}}, {{"I", 1}}, "2*S*I")
                            .reaction({{"I", 1}}, {{"R", 1}}, "I")
                            .text());
  write("orbits.xml", Sbml().variable("x", 2, "x*(1 - y)").variable("y", 1, "y*(x - 1)").text());
  for (const std::string name : {"epidemic", "orbits"})
    EXPECT_TRUE(chosen_as(json::parse(output_of("propsynth " + name + ".xml")), "state").empty()) << name;
}

}  // namespace
}  // namespace propsynth::cli
