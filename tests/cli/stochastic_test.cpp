#include <cmath>
#include <numeric>

#include "support/sbml_text.hpp"
#include "workspace.hpp"

namespace propsynth::cli {
namespace {

using nlohmann::json;
using support::Sbml;
using ::testing::HasSubstr;

class Stochastic : public Workspace {
 protected:
  /// Births at rate 4 and deaths at rate 1 each, from 2.
  void SetUp() override {
    Workspace::SetUp();
    write("bd.xml", Sbml().species("X", 2).reaction({}, {{"X", 1}}, "4").reaction({{"X", 1}}, {}, "X").text());
  }

  double share(const std::string& model, const std::string& formula) {
    const json result =
        json::parse(shell("propsynth check " + model + " --engine ssa --vary 0% --samples 20000 --time 2 --formula '" +
                          formula + "'")
                        .out);
    return result["results"][0]["satisfied"].get<double>() / 20'000;
  }
};

/// The chance of having stayed from `low` to `high` until time 2, by the master equation.
double stays(int low, int high) {
  std::vector<double> chance(high + 2);
  chance[2] = 1;
  for (int step = 0; step < 20'000; ++step) {
    const std::vector<double> before = chance;
    for (int x = low; x <= high; ++x)
      chance[x] += 1e-4 * ((x > 0 ? 4 * before[x - 1] : 0) + (x + 1) * before[x + 1] - (4 + x) * before[x]);
  }
  return std::accumulate(chance.begin(), chance.end(), 0.0);
}

TEST_F(Stochastic, FormulasSeeEveryJumpAsTheMarkovChainPredicts) {
  EXPECT_NEAR(share("bd.xml", "F<=2 (X >= 6)"), 1 - stays(0, 5), 0.012);
  EXPECT_NEAR(share("bd.xml", "G<=2 (1 <= X <= 6)"), stays(1, 6), 0.012);
}

TEST_F(Stochastic, EventsAndTimedSwitchesAreExact) {
  // Births only between times 0.5 and 0.6, so Poisson with mean 1. The second birth starts a timer.
  write("m.xml", Sbml()
                     .species("X", 0)
                     .parameter("rung", 0)
                     .reaction({}, {{"X", 1}}, "piecewise(10, time > 0.5 && time < 0.6, 0)")
                     .event("X >= 2", {{"rung", "1"}}, {.delay = "1"})
                     .text());
  EXPECT_NEAR(share("m.xml", "G<=2 (X < 1)"), std::exp(-1), 0.012);
  EXPECT_NEAR(share("m.xml", "F[1.5,1.6] (rung > 0)"), 1 - 2 * std::exp(-1), 0.012);
  EXPECT_EQ(share("m.xml", "F<=1.5 (rung > 0)"), 0);
}

TEST_F(Stochastic, SynthesisSeesThroughNoiseAndIsRepeatable) {
  output_of("propsynth bd.xml --engine ssa --molecules 20 --set X=0 -o p.json --threads 2");
  EXPECT_EQ(json::parse(read("p.json"))["properties"][0]["template"], "sustained");
  output_of(
      "propsynth bd.xml --engine ssa --molecules 20 --set X=0 --threads 1 | cmp - p.json && propsynth check bd.xml "
      "p.json --seed 9");
  const Outcome failure = shell("propsynth check bd.xml p.json --clamp X=0");
  EXPECT_EQ(failure.status, 1);
  EXPECT_THAT(failure.err, HasSubstr("--engine ssa --molecules 20"));
}

TEST_F(Stochastic, AModelThatIsNoJumpProcessIsToldWhatToChange) {
  const std::pair<Sbml, const char*> cases[] = {
      {Sbml().species("X", 0.5).reaction({{"X", 1}}, {}, "X"), "(--molecules 10000)"},
      {Sbml().species("X", 0).species("Y", 9).reaction({{"X", 1}}, {{"Y", 1}}, "tanh(X - Y)"), "split the reaction"},
      {Sbml().species("X", 1).reaction({{"X", 1}}, {}, "50"), "make its rate 0 when they have run out"},
      {Sbml().species("X", 1).reaction({}, {{"X", 0.5}}, "1"), "make it a whole number"},
      {Sbml().species("X", 1).reaction({}, {{"X", 1}}, "1").event("time^2 == 2", {{"X", "0"}}),
       "make it an inequality"},
      {Sbml().variable("X", 1, "1"), "write that as reactions"},
  };
  for (const auto& [sbml, advice] : cases) {
    write("m.xml", sbml.text());
    const Outcome outcome = shell("propsynth simulate m.xml --engine ssa --time 5");
    EXPECT_EQ(outcome.status, 3);
    EXPECT_THAT(outcome.err, HasSubstr(advice));
  }
}

TEST_F(Stochastic, ANetworkRunsOnBothEngines) {
  write("n.net",
        "# A comment\r\nbegin parameters\r\n 1 A 2 # shares a group's name\r\n 2 k -(-2)^2/-8\r\nend "
        "parameters\r\nbegin functions\r\n 1 f() if(A>1, 2*k, 0)\r\nend functions\r\n"
        "begin species\r\n 1 M(a) A\r\n 2 M(a!1).M(a!1) 0\r\nend species\r\nbegin reactions\r\n 1 1,1 2 0.5*f "
        "#Rule1\r\nend reactions\r\n"
        "begin groups\r\n 1 A 1\r\n 2 Total 1,2*2\r\nend groups\r\n");
  // dA/dt = -A^2, and the one pair reacts at rate 1.
  const std::string table = output_of("propsynth simulate n.net --time 2 --points 2");
  ASSERT_THAT(table, ::testing::StartsWith("time,A,Total\n0,2,2\n2,"));
  EXPECT_NEAR(std::stod(table.substr(21)), 0.4, 1e-6);
  EXPECT_NEAR(share("n.net", "G<=2 (A > 1)"), std::exp(-2), 0.01);
  EXPECT_THAT(shell("sed 's/1,1 2/1,7 2/' n.net >bad.net; propsynth simulate bad.net").err,
              HasSubstr("bad.net: line 14: there is no species number '7'"));
  write("m.bngl", "begin model\nbegin reaction rules\nA() -> 0 k\nend reaction rules\nend model\n");
  EXPECT_THAT(shell("propsynth m.bngl").err, HasSubstr("generate_network"));
}

using Traces = Workspace;

TEST_F(Traces, TakeThePlaceOfAModel) {
  output_of(
      "propsynth simulate enzyme.xml --samples 200 --time 100 -o runs.csv && propsynth --traces runs.csv -o p.json");
  const json peak = property_of(json::parse(read("p.json")), "ES.transient-settled");
  EXPECT_EQ(peak["evidence"]["samples"], 100);
  EXPECT_EQ(shell("propsynth check enzyme.xml p.json --seed 5").status, 0);
  output_of("propsynth simulate enzyme.xml --samples 50 --time 100 --set k3=0.05 -o slow.csv");
  const Outcome outcome = shell("propsynth check --traces slow.csv p.json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("in slow.csv, sample 0"));
  EXPECT_THAT(shell("propsynth --traces slow.csv").err,
              HasSubstr("a probability of 0.9 takes 86, half to fit to and half to certify; these can support a "
                        "probability of 0.83"));
}

TEST_F(Traces, AreReadOnTheirOwnUnevenTimes) {
  write("a.gdat", "#   time   A\n 0  0\n 0.013  9\n 0.014  1\n 5  1\n");
  write("b.csv", "Run 2\n\nA;Time;Remarks\n0;10;fine\n9,5;10,5\n1;16\n");
  const auto satisfied = [&](const std::string& formula) {
    return json::parse(
        shell("propsynth check --traces a.gdat b.csv --formula '" + formula + "'").out)["results"][0]["satisfied"];
  };
  EXPECT_EQ(satisfied("F<=1 (A > 8)"), 2);
  EXPECT_EQ(satisfied("F[1,4] (A > 0)"), 0);
  EXPECT_THAT(shell("propsynth check --traces a.gdat b.csv --formula 'G<=5.5 A < 99'").err,
              HasSubstr("the shortest trace ends at 5"));
  output_of(
      R"(propsynth simulate enzyme.xml --samples 200 --time 100 | awk -F, 'NR == 1 || $2 == 0 || $2 == 100 || NR * 7 % 5 < 2' >uneven.csv)");
  EXPECT_THAT(shell("propsynth --traces uneven.csv").err, HasSubstr("Certified 4 of 4 species"));
}

TEST_F(Traces, SayWhichConditionsTheyLeaveUnchecked) {
  output_of("propsynth adaptation.xml --kind guard --time 5 --condition a --condition b:S=3 -o p.json");
  output_of("propsynth simulate adaptation.xml --time 5 --condition a --samples 100 -o a.csv");
  EXPECT_THAT(shell("propsynth check p.json --traces a.csv").err, HasSubstr("no trace is of the condition b"));
}

TEST_F(Traces, CountOnceInTheSharesOfASplit) {
  std::string table = "sample,time,x\n";
  for (int run = 0; run < 130; ++run) {
    for (int time = 0; time <= 10; ++time) table += fmt::format("{},{},{}\n", run, time, time == 0 ? 5 : run % 2 * 10);
  }
  write("runs.csv", table);
  const double share =
      nlohmann::json::parse(output_of("propsynth --traces runs.csv --template split"))["properties"][0]["shares"][0];
  EXPECT_NEAR(65 * share, std::round(65 * share), 0.04);
}

TEST_F(Stochastic, ATieBetweenEventsSaysNothingOfTheJumps) {
  support::Sbml sbml = support::Sbml().species("A", 1).parameter("w", 0).reaction({{"A", 1}}, {}, "A");
  for (const char* value : {"1", "2", "3"})
    sbml.event("time >= 0", {{"w", value}}, {.priority = "1", .initial_value = false});
  write("tie.xml", sbml.text());
  // A survives to time 0.5 with probability exp(-0.5), whichever event came last.
  const auto result =
      nlohmann::json::parse(shell("propsynth check tie.xml --engine ssa --vary 0 --time 0.5 --points 2 --samples "
                                  "300000 --formula 'w > 2.5 & G<=0.5 (A > 0)' --formula 'w > 2.5'")
                                .out)["results"];
  EXPECT_NEAR(result[0]["satisfied"].get<double>() / result[1]["satisfied"].get<double>(), std::exp(-0.5), 0.005);
}

TEST_F(Stochastic, SharedProductsAreNotMultipliedOut) {
  support::Sbml sbml = support::Sbml().species("p0", 1);
  for (int i = 1; i <= 50; ++i)
    sbml.parameter(fmt::format("p{}", i), 0).rule(fmt::format("p{}", i), fmt::format("p{0} * p{0}", i - 1));
  write("squares.xml", sbml.reaction({{"p0", 1}}, {}, "p50").text());
  EXPECT_THAT(output_of("propsynth simulate squares.xml --engine ssa --time 50 --points 2 --species p0"),
              HasSubstr("50,0\n"));
}

}  // namespace
}  // namespace propsynth::cli
