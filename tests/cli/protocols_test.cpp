#include <cmath>

#include "support/sbml_text.hpp"
#include "workspace.hpp"

namespace propsynth::cli {
namespace {

using nlohmann::json;
using support::Sbml;
using testing::HasSubstr;

class Protocols : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    write("m.xml", Sbml().species("A", 100).parameter("k", 0.1).reaction({{"A", 1}}, {}, "k*A").text());
  }

  /// The numbers of the last row.
  std::vector<double> last_of(const std::string& options) {
    return json::parse(output_of("propsynth simulate m.xml " + options + " | tail -1 | sed 's/.*/[&]/'"));
  }
};

TEST_F(Protocols, DosesAndWashOutFollowTheClosedForm) {
  const double dosed = 100 * (std::exp(-3) + std::exp(-1.8) + std::exp(-0.6));
  EXPECT_NEAR(last_of("--time 30 --at '12: A+=100' --at '24: A+=100'")[1], dosed, 1e-4);
  EXPECT_NEAR(last_of("--time 30 --at '12 every 12: A+=100'")[1], dosed, 1e-4);
  EXPECT_NEAR(last_of("--time 60 --at '5: k=0'")[1], 100 * std::exp(-0.5), 1e-4);
  EXPECT_NEAR(last_of("--time 10 --at '0: A=1, A+=2' --at '0: A-=1'")[1], 2 * std::exp(-1), 1e-6);
  EXPECT_EQ(last_of("--time 1 --set k=0 --at '0.1 every 0.1: A+=1' --at '0.3: A=0'")[1], 7);
  EXPECT_NEAR(last_of("--time 30 --at '12 every 12: A+=100' --engine ssa --samples 2000 --summary")[1], dosed, 0.6);
}

TEST_F(Protocols, EachConditionHasItsOwnAndTheyAreStoredAndReplayed) {
  output_of(
      "propsynth m.xml --time 20 --condition plain --condition 'dosed: k=0.2, at 5 every 10: A+=50' --vary "
      "'k=lognormal(0.05)' -o p.json");
  const json setup = json::parse(read("p.json"))["setup"];
  EXPECT_EQ(setup["conditions"][1]["at"], json::parse(R"([{"time": 5, "every": 10, "id": "A", "add": 50}])"));
  output_of("/usr/bin/python3 -m jsonschema -i p.json " PROPSYNTH_SOURCE_DIR "/docs/properties.schema.json");
  output_of(
      "propsynth check m.xml p.json --formula 'at(A, 6)@dosed > at(A, 4)@dosed' --formula 'at(A, 6)@plain < at(A, "
      "4)@plain'");
  const std::string failed = shell("propsynth check m.xml p.json --condition dosed --set A=10").err;
  EXPECT_THAT(failed, HasSubstr("--at '5 every 10: A+=50'"));
  EXPECT_THAT(failed, HasSubstr("--vary 'k=lognormal(0.05)'"));
}

TEST_F(Protocols, ChangesThatAreGivenReplaceTheStoredOnesOfTheirQuantity) {
  output_of("propsynth m.xml --at '5: A+=50' -o p.json");
  output_of("propsynth check m.xml p.json --at '5: A+=50.1'");
  EXPECT_EQ(shell("propsynth check m.xml p.json --at '6: A+=50'").status, 1);
}

TEST_F(Protocols, SpreadsHaveTheMomentsOfTheirDistributions) {
  const auto moments = [&](const std::string& spread) {
    return last_of("--time 1 --points 2 --species k --samples 40000 --summary --vary 'k=" + spread + "'");
  };
  const std::vector<double> skewed = moments("lognormal(0.5)");
  EXPECT_NEAR(skewed[1], 0.1 * std::exp(0.125), 1e-3);
  EXPECT_NEAR(skewed[2], 0.1 * std::sqrt(std::exp(0.5) - std::exp(0.25)), 2e-3);
  const std::vector<double> normal = moments("normal(20%)");
  EXPECT_NEAR(normal[1], 0.1, 5e-4);
  EXPECT_NEAR(normal[2], 0.02, 5e-4);
  EXPECT_NEAR(moments("loguniform(1:100)")[1], 99 / std::log(100), 0.5);
}

TEST_F(Protocols, AChangeThatCannotActGetsAWarning) {
  copy_model("absorption.xml");
  const std::string warnings =
      shell("propsynth simulate absorption.xml --time 9 --at '5: dose=1' --at '10: Gut+=1'").err;
  EXPECT_THAT(warnings, HasSubstr("dose at 5 acts on nothing"));
  EXPECT_THAT(warnings, HasSubstr("Gut at 10 comes after the horizon"));
}

TEST_F(Protocols, WhatCannotBeDoneIsRefusedWithItsCause) {
  for (const auto& [options, cause] :
       std::map<std::string, std::string>{{"--at 'A=1'", "expected 'T: ID=VALUE'"},
                                          {"--at '1 every 0: A=1'", "a time over 0"},
                                          {"--at '1: r1=1'", "its rate law computes it"},
                                          {"--at '1h: A=1'", "does not declare its time unit"},
                                          {"--at '1: A=1' --clamp A=2", "is clamped"},
                                          {"--engine ssa --at '1: A+=0.2'", "rounded to 0"},
                                          {"--at '1: k*=2'", "expected =, += or -="},
                                          {"--vary 'k=loguniform(0:1)'", "a number over 0"},
                                          {"--vary 'k=gamma(1)'", "lognormal(S)"}}) {
    const Outcome outcome = shell("propsynth simulate m.xml " + options);
    EXPECT_EQ(outcome.status, 2) << options;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace propsynth::cli
