// What synthesis says is true of the model, and a revision that differs does not pass.
#include "support/sbml_text.hpp"
#include "workspace.hpp"

namespace propsynth::cli {
namespace {

using nlohmann::json;
using support::Sbml;
using testing::HasSubstr;
using testing::Not;

struct Verdicts : Workspace {
  void save(const std::string& name, const Sbml& sbml) const { write(name, sbml.text()); }
  json synthesized(const std::string& words) { return json::parse(output_of("propsynth " + words)); }
  /// The standard error of a command that must end with a status.
  std::string says(const std::string& words, int status) {
    const Outcome outcome = shell("propsynth " + words);
    EXPECT_EQ(outcome.status, status) << words << '\n' << outcome.err;
    return outcome.err;
  }

  /// x relaxes to k, which may be changed later.
  static Sbml relaxing() { return std::move(Sbml().parameter("k", 2).variable("x", 1, "k - x")); }
  /// x ends at 1 if s starts above the threshold, and at 0 if not.
  static Sbml forking(double threshold) {
    return std::move(
        Sbml().variable("s", 1, "0 * s").variable("x", 0, fmt::format("piecewise(1, s > {}, 0) - x", threshold)));
  }
};

TEST_F(Verdicts, SynthesisBoundsASpikeThatNoGridShows) {
  save("m.xml", Sbml().variable("a", 1, "-1000 * a").variable("x", 0, "1000 * a - 500 * x"));
  EXPECT_THAT(says("m.xml --species x --time 50 -o p.json", 0),
              testing::ContainsRegex("▁█▁.* rises from 0 to 0.[2-4][0-9]*–0.5"));
  EXPECT_FALSE(json::parse(read("p.json"))["setup"].contains("points"));
  says("check m.xml p.json --seed 9 --rtol 1e-9", 0);
  EXPECT_EQ(synthesized("m.xml --time 50 --points 11")["setup"]["points"], 11);
}

TEST_F(Verdicts, ACurveThatTendsToALevelNeverPassesIt) {
  save("m.xml", relaxing().parameter("top", 2).variable("y", 0, "0.1 * (x - y)"));
  for (const char* window : {"30", "100", "1e4"}) {
    for (const char* comparison : {"x > 2", "y > top", "x + y > 4"}) {
      says(fmt::format("check m.xml --formula 'F<={} ({})'", window, comparison), 1);
      says(fmt::format("check m.xml --formula 'G<={} !({})'", window, comparison), 0);
    }
  }
  says("check m.xml --formula 'F<=100 (x > 1.9999999)'", 0);
}

TEST_F(Verdicts, AConservedSumKeepsItsTotal) {
  save("m.xml", Sbml()
                    .variable("a", 0, "0.7 * (0.3 - a - b) - 3 * a")
                    .variable("b", 0, "3 * a")
                    .variable("c", 0, "-0.7 * (0.3 - a - b)"));
  says("check m.xml --formula 'G<=100 (0.3 <= 0.3 + a + b + c <= 0.3)'", 0);
  says("check m.xml --formula 'F<=100 (a + b > 0.3)'", 1);
}

TEST_F(Verdicts, ATinyNegativeStartIsNotTakenForSolverError) {
  save("m.xml", Sbml().species("a", 1).species("x", -1e-25).reaction({{"a", 1}}, {{"x", 1}}, "a"));
  says("check m.xml --formula 'x < 0 & F<=5 (x > 0.9)'", 0);
  says("m.xml -o p.json", 0);
  says("check m.xml p.json --points 2001 --rtol 1e-8 --atol 1e-40", 0);
}

TEST_F(Verdicts, ASampleGetsThroughAFirstTransientFarShorterThanItsFirstStep) {
  save("m.xml", Sbml().variable("a", 1, "-a").variable("x", 0, "1e30 * (a - x)"));
  // At these, the error of a step that is far too long is only just over the tolerance.
  for (const double atol : {1e-3, 3e-3, 1e-2})
    says(fmt::format("check m.xml --formula 'G[1,1] (0.34 < x < 0.39)' --atol {}", atol), 0);
}

TEST_F(Verdicts, AHorizonReachesPastALateStimulusAndTheFirstStageKeepsItsGuards) {
  save("m.xml", relaxing().event("time > 3000", {{"k", "2.3"}}));
  const json document = synthesized("m.xml --species x");
  EXPECT_GT(document["setup"]["time"], 3000);
  EXPECT_LT(property_of(document, "x.levels.early")["time"], 30);
}

TEST_F(Verdicts, AnEarlySpikeKeepsTheShapeAndALateStimulusGetsGuards) {
  const auto spiking = [](const std::string& later) {
    return std::move(Sbml()
                         .parameter("k", 0)
                         .variable("a", 1, "-100 * a")
                         .variable("x", 0, "100 * a + k - 50 * x")
                         .event("time > 900", {{"k", later}}));
  };
  save("old.xml", spiking("5"));
  save("new.xml", spiking("8"));
  says("old.xml --species x -o p.json", 0);
  EXPECT_GT(property_of(json::parse(read("p.json")), "x.levels.late")["time"], 900);
  says("check old.xml p.json --points 2001", 0);
  says("check new.xml p.json", 1);
}

TEST_F(Verdicts, ARevisionThatActsAfterTheHorizonFailsUntilItIsAccepted) {
  save("old.xml", relaxing());
  save("new.xml", relaxing().event("time > 400", {{"k", "9"}}));
  says("old.xml --species x -o p.json", 0);
  EXPECT_THAT(says("check new.xml p.json", 1), HasSubstr("the model now acts on x at 400"));
  EXPECT_THAT(says("diff old.xml new.xml --species x", 1), HasSubstr("1 of 1 species changed"));
  says("check new.xml p.json --update", 0);
  says("check new.xml p.json", 0);
  says("check old.xml p.json", 1);
}

TEST_F(Verdicts, ALateActionIsNoticedHoweverItIsWritten) {
  save("old.xml", relaxing());
  says("old.xml --species x -o p.json", 0);
  save("clock.xml", relaxing().variable("T", 0, "1").event("T >= 400", {{"k", "9"}}));
  save("value.xml", relaxing().event("sin(time) > 0.9", {{"k", "piecewise(9, time > 400, 2)"}}));
  save("smooth.xml", Sbml().variable("x", 1, "2 + 5 * (1 + tanh(time - 400)) - x"));
  for (const std::string file : {"clock.xml", "value.xml", "smooth.xml"})
    EXPECT_THAT(says("check " + file + " p.json", 1), HasSubstr("x.horizon"));
}

TEST_F(Verdicts, ANewLateActionFailsOnlyWhatItReachesEvenUnderEndlessDosing) {
  const auto dosed = [] {
    return std::move(Sbml()
                         .variable("d", 1, "piecewise(5, time - floor(time) < 0.2, 0) - d")
                         .parameter("k", 1)
                         .variable("x", 1, "k * d - x"));
  };
  save("old.xml", dosed());
  save("new.xml", dosed().event("time > 60", {{"k", "0"}}));
  says("old.xml --species x --species d -o p.json", 0);
  says("check old.xml p.json", 0);
  EXPECT_THAT(says("check new.xml p.json", 1), testing::AllOf(HasSubstr("x.horizon"), Not(HasSubstr("d.horizon"))));
  says("check new.xml p.json --update", 0);
}

TEST_F(Verdicts, ALateStimulusDoesNotHideAChangeInTheFirstStage) {
  for (const auto& [file, speed] : {std::pair("old.xml", 1), {"new.xml", 3}})
    save(file, Sbml()
                   .parameter("k", 1)
                   .variable("x", 0, fmt::format("{} * (k - x)", speed))
                   .event("time > 5000", {{"k", "11"}}));
  says("diff old.xml new.xml --species x", 1);
}

TEST_F(Verdicts, ADiffTakesItsTimesFromTheWholeCurve) {
  for (const auto& [file, speed] : {std::pair("old.xml", 1), {"new.xml", 2}})
    save(file, Sbml().variable("x", 0, fmt::format("{} * (1 - x)", speed)).variable("y", 1, "0"));
  EXPECT_THAT(says("diff old.xml new.xml --species x --time 100", 1), HasSubstr("half way at 0.693 → 0.347"));
}

TEST_F(Verdicts, TheReplayCommandShowsTheFailure) {
  const json result =
      json::parse(shell("propsynth check enzyme.xml --formula 'G<=100000 (ES < 1e-7)'").out)["results"][0];
  EXPECT_THAT(output_of(result["counterexample"]["command"]), testing::ContainsRegex(",1\\.[3-5][0-9]*e-07"));
}

TEST_F(Verdicts, ASwitchWhoseSlowestSamplesAreStillOnTheirWayIsASplit) {
  save("m.xml", Sbml().variable("x", 0.1, "x * (x - 1) * (2 - x)"));
  EXPECT_EQ(synthesized("m.xml --vary x=0.3:1.3")["properties"][0]["template"], "split");
}

TEST_F(Verdicts, AnUpdateNeverShortensAHorizon) {
  save("old.xml", relaxing());
  save("new.xml", Sbml().variable("x", 1, "x^2"));
  says("old.xml -o p.json", 0);
  const std::string stored = read("p.json");
  EXPECT_THAT(says("check new.xml p.json --update", 3), HasSubstr("nothing was updated"));
  EXPECT_EQ(read("p.json"), stored);
  EXPECT_THAT(says("new.xml", 0), HasSubstr("Soon after the horizon the model fails to integrate"));
}

TEST_F(Verdicts, AHorizonIsNotKeptLongerForASplitThatNeverSettles) {
  save("m.xml", Sbml().variable("s", 1, "0 * s").variable("x", 0, "piecewise(1, s > 1, 0.001) * time^5"));
  const json document = synthesized("m.xml --species x");
  const json& shape = document["properties"][0];
  EXPECT_EQ(shape.value("time", document["setup"]["time"]),
            synthesized("m.xml --species x --vary 0%")["setup"]["time"]);
}

TEST_F(Verdicts, ASplitsSharesAreChecked) {
  save("even.xml", forking(1));
  save("uneven.xml", forking(0.97));
  EXPECT_THAT(says("even.xml --species x -o p.json", 0), HasSubstr("two outcomes"));
  for (const int seed : {2, 3, 4}) says(fmt::format("check even.xml p.json --seed {}", seed), 0);
  EXPECT_THAT(says("check uneven.xml p.json", 1), testing::ContainsRegex("x ends at .* in (1|2)[0-9]% of 1024"));
}

TEST_F(Verdicts, SamplesThatMoveSeveralfoldAreNotSteady) {
  save("m.xml", Sbml().variable("x", 1, "5 - x"));
  EXPECT_EQ(synthesized("m.xml --vary x=0:10")["properties"][0]["template"], "variable");
}

TEST_F(Verdicts, AnOscillationThatDiesSlowlyIsDamped) {
  for (const auto& [friction, shape] : {std::pair(0.0, "oscillating"), {0.02, "damped"}, {0.002, "damped"}}) {
    save("m.xml", Sbml().variable("x", 1, "v").variable("v", 0, fmt::format("-x - {} * v", friction)));
    EXPECT_EQ(synthesized("m.xml --species v")["properties"][0]["template"], shape) << friction;
  }
}

TEST_F(Verdicts, ARatioOfZerosIsDescribedFromWhenItExists) {
  const auto ratio = [](const std::string& rule) {
    return std::move(Sbml().variable("a", 0, "1 - a").variable("b", 0, "a - b").parameter("f", 0).rule("f", rule));
  };
  save("old.xml", ratio("b / a"));
  save("new.xml", ratio("2 * b / a"));
  save("never.xml", ratio("sqrt(-1 - a)"));
  EXPECT_THAT(says("old.xml --species f", 0), HasSubstr("since at first it has no value"));
  says("diff old.xml old.xml --species f", 0);
  says("diff old.xml new.xml --species f", 1);
  const json changes = synthesized("diff never.xml never.xml --species f --species a")["changes"];
  EXPECT_EQ(changes[0]["status"], "uncompared");
}

TEST_F(Verdicts, ChosenPointsOfAnEarlierReleaseBelongToWhatItSynthesized) {
  save("m.xml", Sbml().variable("a", 1, "-1000 * a").variable("x", 0, "1000 * a - 500 * x"));
  json document = synthesized("m.xml --species x --time 50 --points 201");
  document["setup"]["synthesis"] = {{"analysed", {"x"}}};
  document["properties"].push_back({{"id", "mine"}, {"formula", "G<=50 (x < 0.1)"}});
  write("p.json", document.dump());
  const json results = json::parse(shell("propsynth check m.xml p.json").out)["results"];
  for (const json& result : results) EXPECT_EQ(result["verdict"], result["id"] == "mine" ? "violated" : "holds");
}

TEST_F(Verdicts, ATraceIsReadAtItsOwnTimes) {
  write("one.csv", "time,x,y\n0,1,1\n4,3,1\n9,nan,1\n");
  write("alone.csv", "time,x\n0,1\n4,3\n9,nan\n");
  for (const std::string file : {"one.csv", "alone.csv"}) {
    says("check --traces " + file + " --formula 'F<=4 (x > 2)'", 0);
    says("check --traces " + file + " --formula '!F<=9 (x > 5)'", 1);
    for (const std::string formula : {"G[1,3] (x > 5)", "!F[1,3] (x > 5)"})
      EXPECT_THAT(says(fmt::format("check --traces {} --formula '{}'", file, formula), 1), HasSubstr("no observation"));
  }
}

TEST_F(Verdicts, ResultIdsAreUnique) {
  save("m.xml", relaxing());
  write("claims.txt", "formula-1: x > 0\n");
  const json results =
      synthesized("check m.xml claims.txt --formula 'x < 9' --condition 'a: k=1' --condition 'b: k=3'")["results"];
  std::set<std::string> ids;
  for (const json& result : results) ids.insert(result["id"].get<std::string>());
  EXPECT_EQ(ids.size(), 4U);
}

TEST_F(Verdicts, CalibrationCannotHideASpike) {
  save("m.xml", Sbml().parameter("k", 1).variable("a", 1, "-2 * k * a").variable("x", 0, "2 * k * a - k * x"));
  write("claims.txt", "G<=100 (x < 0.1)\n");
  EXPECT_THAT(says("calibrate m.xml claims.txt --parameter k=1:1e5 --max-evaluations 500", 1),
              Not(HasSubstr("accepted from")));
}

}  // namespace
}  // namespace propsynth::cli
