// Measurements, qualitative properties and summaries, as a user meets them.
#include "support/sbml_text.hpp"
#include "workspace.hpp"

namespace propsynth::cli {
namespace {

using nlohmann::json;
using support::Sbml;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

struct Measuring : Workspace {
  /// C = 111.1 (exp(-t/10) - exp(-t)), in hours.
  void save_dose(const std::string& name, const std::string& unit = "3600", double speed = 1) const {
    write(name, Sbml()
                    .add("UnitDefinitions",
                         fmt::format(R"(<unitDefinition id="t"><listOfUnits><unit kind="second" exponent="1" )"
                                     R"(scale="0" multiplier="{}"/></listOfUnits></unitDefinition>)",
                                     unit))
                    .species("G", 100)
                    .species("C", 0)
                    .parameter("ka", speed)
                    .parameter("ke", 0.1 * speed)
                    .reaction({{"G", 1}}, {{"C", 1}}, "ka * G")
                    .reaction({{"C", 1}}, {}, "ke * C")
                    .text(R"(timeUnits="t")"));
  }
  void SetUp() override {
    Workspace::SetUp();
    save_dose("dose.xml");
  }

  /// The standard error of a command that must end with a status.
  std::string told(const std::string& words, int status) {
    const Outcome outcome = shell("propsynth " + words);
    EXPECT_EQ(outcome.status, status) << words << '\n' << outcome.err;
    return outcome.err;
  }
  json result(const std::string& words) { return json::parse(output_of("propsynth " + words)); }
};

TEST_F(Measuring, GivesNumbersAndSaysWhyAComparisonFails) {
  const json found = result(
      "check dose.xml --vary 0% --time 200 --formula '150min < time_of_max(C) < 2.6h' "
      "--formula '999 < auc(C) < 1001 & 99.9 < at(rate(C), 0) < 100.1 & 0.692 < half_life(G) < 0.694' "
      "--formula 'G[5,200] (rate(C) < 1e-6) & G<=5 (abs(log(G/initial(G)) + time) < 0.01)'");
  EXPECT_NEAR(found["results"][0]["measurements"]["time_of_max(C)"], std::log(10) / 0.9, 1e-3);
  EXPECT_THAT(told("check dose.xml --vary 0% --formula 'max(C) < 3*final(C)'", 1),
              testing::AllOf(HasSubstr("max(C) is 77.43 and final(C) is"), HasSubstr("chosen from the dynamics")));
  EXPECT_THAT(told("check dose.xml --time 50 --formula 'period(C) > 1'", 1),
              HasSubstr("period(C) does not exist: from 0 to 50 h, C does not oscillate"));
}

TEST_F(Measuring, ComparesTheSameSampleAcrossConditionsOnEveryEngine) {
  const std::string arms = " --time 200 --condition wild --condition 'fast: ke=0.2' --formula ";
  const json paired = result("check dose.xml" + arms + "'0.499 < auc(C)@fast / auc(C)@wild < 0.501'");
  EXPECT_EQ(paired["results"].size(), 1);
  EXPECT_EQ(result("check dose.xml" + arms + "'G<=9 (C <= max(C)@wild)'")["results"].size(), 2);
  told("check dose.xml --engine ssa --vary 0%" + arms + "'0.35 < auc(C)@fast / auc(C)@wild < 0.7'", 0);
  told("check dose.xml --points 201" + arms + "'0.45 < auc(C)@fast / auc(C)@wild < 0.55'", 0);
  output_of("propsynth simulate dose.xml --samples 70 --time 200 --condition wild --condition 'fast: ke=0.2' >t.csv");
  told("check --traces t.csv --formula '0.45 < auc(C)@fast / auc(C)@wild < 0.55'", 0);
  EXPECT_THAT(told("check dose.xml" + arms + "'max(C)@slow > 0'", 2),
              HasSubstr("'slow', but the run has only wild, fast"));
  EXPECT_THAT(told("check dose.xml --condition 'a: ka=ke, ke=ka' --formula 'max(C) > 0'", 2), HasSubstr("cycle"));
}

TEST_F(Measuring, ReadsTheClockBetweenJumps) {
  told(
      "check dose.xml --engine ssa --vary 0% --time 500 --formula 'G[400,500] (C + time >= 400) & 699 < max(C + "
      "1.4*time)'",
      0);
  EXPECT_THAT(told("check dose.xml --engine ssa --formula 'F<=1 (rate(C) > 0)'", 2), HasSubstr("--points"));
}

TEST_F(Measuring, TakesNoErrorOfTheSolverForASlopeOrATurn) {
  write(
      "m.xml",
      Sbml().species("A", 1).species("B", 0).reaction({{"A", 1}}, {{"B", 1}}, "A").variable("N", 1, "0.3 * N").text());
  told(
      "check m.xml --time 50 --formula 'G<=50 (rate(B) >= 0 & 0 <= rate(A + B) <= 0)' --formula "
      "'turns[0,10](rate(N)/N) < 1'",
      0);
  told("check m.xml --formula 'F<=50 (rate(B) < 0)'", 1);
  told("check dose.xml --time 50 --formula 'turns(C, 0) < 2 & at(C, 30 + 30) > 0 & 100 < auc(log(C)) < 115'", 0);
}

TEST_F(Measuring, CountsADelayFromTheStartAndKeepsItsOwnHorizon) {
  EXPECT_THAT(told("dose.xml --species C --time 20:50 -o p.json", 0), HasSubstr("C falls without overshoot"));
  told("check dose.xml p.json --time 5", 0);
  EXPECT_THAT(told("check dose.xml --time 20:50 --formula 'half_time(C) < 10'", 1), HasSubstr("count from time 0"));
}

TEST_F(Measuring, LeadsWithACollapseAndCountsASlowerFall) {
  output_of("propsynth dose.xml -o p.json");
  EXPECT_THAT(told("check dose.xml p.json --set G=1", 1), StartsWith("Changed behaviour: G has all but vanished"));
  EXPECT_THAT(told("check dose.xml p.json --condition 'slow: ke=0.05' --kind qualitative", 0),
              StartsWith("Same shapes, but large"));
  EXPECT_THAT(told("check dose.xml p.json --set ke=0.13", 1), HasSubstr("or more only until"));
}

TEST_F(Measuring, RefusesToCompareARateAcrossUnitsOfTime) {
  save_dose("minutes.xml", "60", 1.0 / 60);
  EXPECT_THAT(told("diff dose.xml minutes.xml --species 'rate(C)'", 2), HasSubstr("depends on the unit of time"));
}

TEST_F(Measuring, OrdersPeaksByTheirPhaseInOneSample) {
  write("m.xml", Sbml().parameter("w", 6.283185).variable("x", 2, "-w * y").variable("y", 0, "w * x").text());
  EXPECT_THAT(told("m.xml --time 200 --vary-parameters 5%", 0),
              ContainsRegex("x at 0, y at 0.2[3-7]|y at 0, x at 0.7[2-9]"));
}

TEST_F(Measuring, ShowsWhereAScanStopsOscillating) {
  EXPECT_THAT(told("mapk.xml --species ppERK --scan KI=1:1000:7", 0), HasSubstr("oscillating at KI=1 to 10, "));
}

TEST_F(Measuring, CalibratesAndFillsTemplates) {
  write("claims.txt", "3.4 < half_life[20,60](C) < 3.5\n0.49 < auc(C)@half / auc(C)@full < 0.51\n");
  const json found = result(
      "calibrate dose.xml claims.txt --time 100 --parameter ke=0.01:1 --condition 'full: G=100' --condition 'half: "
      "G=50'");
  EXPECT_NEAR(found["parameters"]["ke"], std::log(2) / 3.45, 0.004);
  output_of("mkdir mine");
  write("mine/exposure.json", R"json({"id": "exposure", "kind": "guard", "measurements": {"a": "auc({x})"},
      "formula": "{a.low} <= auc({x}) <= {a.high}", "description": "{x} has an exposure of {a}"})json");
  EXPECT_THAT(property_of(result("dose.xml --time 200 --templates mine --template exposure"), "C.exposure")["formula"]
                  .get<std::string>(),
              ContainsRegex(R"(^\(9[34][0-9] <= auc\(C\) <= 10[56][0-9]\)$)"));
}

TEST_F(Measuring, KeepsAStoredMeasurementAcrossAChangeOfTimeUnit) {
  save_dose("minutes.xml", "60", 1.0 / 60);
  write("p.json",
        R"json({"format": "propsynth/1", "setup": {"time": 200, "time_unit": "hour", "vary": 0}, "properties": [
      {"id": "a", "formula": "2.5 < time_of_max(C) < 156min & 999 < auc(C) < 1001 & 53 < at(C, 7.3) < 54"},
      {"id": "b", "formula": "99 < max(rate(C)) < 101 & G[1,2h] (1 <= time <= 2) & 15 < max[20,30](C) < 15.1"}]})json");
  told("check dose.xml p.json", 0);
  told("check minutes.xml p.json", 0);
}

TEST_F(Measuring, ObservesExpressionsAndPartsOfTheTime) {
  EXPECT_THAT(told("dose.xml --species 'G + C' --time 10:60 -o p.json --table t.csv", 0),
              HasSubstr("G + C falls without overshoot"));
  EXPECT_THAT(read("t.csv"), ContainsRegex(R"(G \+ C,,,initial,4[01]\.[0-9]+,[0-9.]+,[0-9.]+,10,60)"));
  told("check dose.xml p.json --seed 3", 0);
  told("check dose.xml p.json --set ke=0.2", 1);
  output_of("sed 's/\"C\"/\"D\"/g; s/> C </> D </' dose.xml >renamed.xml");
  told("check renamed.xml p.json --rename C=D", 0);
  told("dose.xml --species C -o c.json", 0);
  told("check renamed.xml c.json --rename 'C=0.5*D+D/2'", 0);
  EXPECT_THAT(output_of("propsynth simulate dose.xml --species 'G+C' --time 10:60 --points 3 | cut -d, -f1"),
              "time\n10\n35\n60\n");
  EXPECT_THAT(told("dose.xml --species 'G+Q'", 2), HasSubstr("no quantity 'Q'"));
  EXPECT_THAT(told("dose.xml --time 9:3", 2), HasSubstr("before the end"));
}

TEST_F(Measuring, NamesEachBehaviour) {
  write("m.xml", Sbml()
                     .variable("up", 0, "1 - up")
                     .variable("down", 1, "-down")
                     .variable("pulse", 0, "down - pulse")
                     .variable("late", 0, "piecewise(1, time > 8, 0) - late")
                     .variable("back", 1, "4 * down + 1 - back")
                     .variable("flat", 1, "1 - flat")
                     .text());
  const json found = result("m.xml --kind qualitative");
  for (const char* id : {"up.rises", "down.falls", "pulse.peaks", "late.switches-on", "back.adapts", "flat.level"})
    EXPECT_FALSE(property_of(found, id).is_null()) << id;
}

TEST_F(Measuring, StatesAnOscillationThatASmallChangeCouldEnd) {
  // It oscillates only while a is over b.
  write("m.xml", Sbml()
                     .parameter("a", 1.001)
                     .parameter("b", 1)
                     .variable("x", 2, "y * sqrt(max(a - b, 0))")
                     .variable("y", 0, "-x * sqrt(max(a - b, 0))")
                     .text());
  told("m.xml --kind qualitative -o p.json", 0);
  EXPECT_THAT(told("check m.xml p.json --set a=1.00001", 1), ContainsRegex("no longer (oscillates|swings)"));
}

TEST_F(Measuring, TellsARefitFromNewBehaviour) {
  EXPECT_THAT(told("mapk.xml -o p.json", 0), ContainsRegex("8 species oscillate with a period of 13[0-9]0 s"));
  EXPECT_THAT(told("check mapk.xml p.json", 0), StartsWith("Same behaviour.\n"));
  EXPECT_THAT(told("check mapk.xml p.json --set V1=2.55 --kind qualitative", 0),
              ContainsRegex("^Same behaviour, shifted by at most [1-5]%"));
  const std::string changed = told("check mapk.xml p.json --set KI=1000 --markdown m.md --report r.html", 1);
  EXPECT_THAT(changed, ContainsRegex("^Changed behaviour: [^\n]* no longer oscillates \\(7 more species likewise"));
  for (const char* file : {"m.md", "r.html"})
    EXPECT_THAT(read(file), HasSubstr("no longer oscillates (7 more species likewise)"));
  EXPECT_THAT(told("diff dose.xml --set-new G=10", 1), StartsWith("Same shapes, but large shifts"));
}

TEST_F(Measuring, ChangesOneLineForEachRefittedProperty) {
  output_of("propsynth mapk.xml -o p.json && cp p.json old.json");
  const std::string refitted = told("check mapk.xml p.json --update --set V1=2.7", 0);
  const int count = std::stoi(refitted.substr(refitted.find("refitted ") + 9));
  const int species = 8;
  const int setup_lines = 4;
  EXPECT_LE(std::stoi(shell("diff old.json p.json | grep -c '^>'").out), count + species + setup_lines);
}

TEST_F(Measuring, FitsManySpeciesOnOneScreen) {
  Sbml chain;
  chain.variable("x0", 1, "-x0");
  for (int i = 1; i < 100; ++i) chain.variable(fmt::format("x{}", i), 0, fmt::format("x{} - x{}", i - 1, i));
  write("m.xml", chain.text());
  const std::string brief = told("m.xml --kind qualitative -o p.json", 0);
  EXPECT_LT(std::ranges::count(brief, '\n'), 30);
  EXPECT_THAT(brief, HasSubstr("99 species peak and fall below half"));
  EXPECT_GT(std::ranges::count(told("m.xml --kind qualitative -o p.json --all", 0), '\n'), 100);
}

TEST_F(Measuring, FindsTheSteepnessOfAScan) {
  write("m.xml", Sbml().parameter("s", 1).variable("x", 0, "5 * s^4 / (16 + s^4) - x").text());
  EXPECT_THAT(told("m.xml --scan s=0.2:20:12 -o p.json --report r.html", 0),
              HasSubstr("ultrasensitive: EC50 2, Hill coefficient 4."));
  EXPECT_NEAR(json::parse(read("p.json"))["dose_responses"][0]["hill"], 4, 0.01);
  EXPECT_THAT(read("r.html"), HasSubstr("x: final level against s"));
}

TEST_F(Measuring, TellsWhichModelsOfABatchOscillate) {
  told("batch mapk.xml dose.xml -o results", 0);
  const json rows = json::parse(read("results/summary.json"))["models"];
  EXPECT_EQ(rows[0]["oscillating"], 0);
  EXPECT_EQ(rows[1]["oscillating"], 8);
}

TEST_F(Measuring, KeepsAUsersOwnFieldOfThatName) {
  write(
      "p.json",
      R"json({"format": "propsynth/1", "measurements": ["blot 3"], "properties": [{"id": "a", "formula": "C < 1"}]})json");
  EXPECT_THAT(told("check dose.xml p.json", 0), HasSubstr("ignoring unknown fields: measurements"));
}

}  // namespace
}  // namespace propsynth::cli
