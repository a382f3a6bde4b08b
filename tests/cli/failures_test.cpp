#include "support/sbml_text.hpp"
#include "workspace.hpp"

namespace propsynth::cli {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Failures : public Workspace {
 protected:
  /// Also that there is one message, and that an existing output survives with nothing left beside it.
  void expect_refusal(const std::string& arguments, int status, const std::string& cause) {
    SCOPED_TRACE(arguments);
    write("kept", "precious");
    const Outcome outcome = shell("propsynth " + arguments + " --quiet -o kept");
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.err, StartsWith("error: "));
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_THAT(outcome.err, Not(HasSubstr("\nerror: ")));
    EXPECT_EQ(read("kept"), "precious");
    EXPECT_THAT(output_of("ls -A"), Not(HasSubstr(".tmp")));
  }
};

TEST_F(Failures, BadModels) {
  write("cut.xml", read("mapk.xml").substr(0, 3000));
  write("page.xml", "<!DOCTYPE html>\n<html><body>Not found</body></html>\n");
  output_of("sed '/<kineticLaw>/,/<\\/kineticLaw>/d' enzyme.xml >diagram.xml");
  for (const std::string& command : Words{"", "simulate ", "check --formula true "}) {
    expect_refusal(command + "absent.xml", 2, "absent.xml");
    expect_refusal(command + "cut.xml", 2, "cut.xml");
    expect_refusal(command + "page.xml", 2, "HTML");
    expect_refusal(command + "diagram.xml", 3, "kinetic");
    expect_refusal(command + "mapk.xml --species ppERJ", 2, "ppERK");
  }
}

TEST_F(Failures, AModelThatBlowsUp) {
  const std::string runaway = "enzyme.xml --set k1=-1e9 --set k3=0 --time 100";
  expect_refusal("simulate " + runaway, 3, "fails to integrate");
  expect_refusal("simulate --samples 3 " + runaway, 3, "fails to integrate");
  EXPECT_THAT(output_of("propsynth simulate --sample 0 " + runaway), HasSubstr("100,nan"));
}

TEST_F(Failures, BadOptions) {
  const std::pair<const char*, const char*> cases[] = {
      {"mapk.xml --tim 5", "--tim"},
      {"mapk.xml --time 0", "--time: expected a time over 0"},
      {"mapk.xml --time nan", "--time: expected a time over 0"},
      {"mapk.xml --time 5parsecs", "followed by ms, s, min, h or d"},
      {"adaptation.xml --time 5min", "does not declare its time unit"},
      {"mapk.xml --points 1", "--points: expected a whole number from 2"},
      {"mapk.xml --vary 5", "such as 5%"},
      {"mapk.xml --vary ERK=2:1", "lower bound first"},
      {"mapk.xml --set KI", "ID=VALUE"},
      {"mapk.xml --set KI=1,5", "found '1,5'"},
      {"mapk.xml --set KI=1 --set KI=2", "KI is given two values"},
      {"mapk.xml --set nothing=1", "nothing"},
      {"mapk.xml --probability 1", "strictly between 0 and 1"},
      {"mapk.xml --seed -1", "--seed: expected a whole number"},
      {"mapk.xml --threads 0", "--threads: expected a whole number from 1"},
      {"mapk.xml --species ''", "--species"},
      {"mapk.xml --engine sde", "expected one of ode, ssa"},
      {"check mapk.xml --formula true --alpha 0.1", "--alpha has no use with --method bayes"},
      {"check mapk.xml --formula true --method sprt --indifference 0.2", "reaches 0 or 1"},
      {"--traces a.csv --vary 5%", "no meaning for recorded traces"},
      {"mapk.xml --template zigzag", "sustained"},
      {"mapk.xml --classifier absent.pt", "absent.pt"},
      {"chekc mapk.xml", "The other commands"},
      {"simulate mapk.xml --summary", "(--samples N)"},
      {"check mapk.xml", "nothing to check"},
      {"check mapk.xml enzyme.xml", "enzyme.xml: line 1"},
      {"mapk.xml --kind shapes", "expected one of shape, guard, relation"},
      {"mapk.xml --set ERK=1 --clamp ERK=1", "both set and clamped (--set, --clamp)"},
      {"mapk.xml --before ERK=1", "none is asked for (--equilibrate)"},
      {"mapk.xml --scan KI=0:1", "a number over 0"},
      {"mapk.xml --scan KI=1,2 --condition a:KI=3", "gives KI a value, so"},
      {"mapk.xml --condition a --condition a:KI=3", "two conditions are called a"},
      {"mapk.xml --condition '=a'", "cannot name a condition"},
      {"diff mapk.xml", "nothing to compare"},
      {"mapk.xml --slack 20", "such as 5%"},
      {"diff mapk.xml absent.xml", "absent.xml"},
      {"check mapk.xml --formula true --update", "an update works on a properties file"},
      {"check mapk.xml --formula true --junit kept", "two outputs would go there"},
      {"check mapk.xml --formula 'F<=5 (ERK >'", "column 12"},
      {"check mapk.xml --formula 'ppERJ > 0'", "ppERK"},
      {"check mapk.xml --formula 'ERK > 0' --species RAF", "nothing to check"},
  };
  for (const auto& [arguments, cause] : cases) expect_refusal(arguments, 2, cause);
}

using Output = Workspace;
const std::string simulate = "propsynth simulate enzyme.xml --time 1 ";

TEST_F(Output, ReplacesTheFileBehindALinkAndKeepsItsPermissions) {
  const std::string table = output_of(simulate);
  output_of("mkdir d && echo old >d/real && chmod 640 d/real && ln -s real d/link && " + simulate + "-o d/link");
  EXPECT_EQ(read("d/real"), table);
  EXPECT_EQ(output_of("stat -c %a d/real && readlink d/link"), "640\nreal\n");
  output_of("ln -s new dangling && " + simulate + "-o dangling");
  EXPECT_EQ(read("new"), table);
}

TEST_F(Output, WritesThroughDescriptorsAndPipes) {
  const std::string table = output_of(simulate);
  EXPECT_EQ(output_of("echo first && " + simulate + "-o /dev/stdout && echo last"), "first\n" + table + "last\n");
  EXPECT_EQ(output_of("mkfifo pipe; " + simulate + "-o pipe & timeout 60 cat pipe"), table);
}

TEST_F(Output, NeverOverwritesAnInput) {
  const std::string model = read("enzyme.xml");
  const Outcome outcome = shell("ln -s enzyme.xml alias && " + simulate + "-o alias");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("would overwrite an input"));
  EXPECT_EQ(read("enzyme.xml"), model);
}

TEST_F(Output, ReportsWriteErrors) {
  write("kept", "precious");
  const std::pair<std::string, const char*> cases[] = {
      {simulate + ">/dev/full", "standard output: cannot write: No space left"},
      {simulate + "--samples 1000 | head -n 1", "Broken pipe"},
      {simulate + "-o absent/file", "absent/file: cannot write: No such file"},
      {simulate + "-o .", "Is a directory"},
      {"ulimit -f 8; " + simulate + "--samples 100 -o kept", "kept: cannot write: File too large"},
  };
  for (const auto& [command, cause] : cases) {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_EQ(read("kept"), "precious");
}

TEST_F(Output, ASignalLeavesNothingBehind) {
  write("kept", "precious");
  const Outcome outcome = shell("timeout 0.5 " + simulate + "--samples 1000000000000 --summary -o kept; ls -A");
  EXPECT_THAT(outcome.out, Not(HasSubstr(".tmp")));
  EXPECT_EQ(read("kept"), "precious");
}

TEST_F(Failures, MessagesNeverLandInAnOutput) {
  output_of(
      "propsynth simulate enzyme.xml -o a.csv && propsynth simulate enzyme.xml -o b.csv 2>&- <&- && cmp a.csv b.csv");
  EXPECT_EQ(shell("propsynth simulate enzyme.xml >&-").status, 2);
}

TEST_F(Failures, NoOutputReplacesASubmodelOrATemplate) {
  write("top.xml", R"(<sbml xmlns="http://www.sbml.org/sbml/level3/version2/core" level="3" version="2"
    xmlns:comp="http://www.sbml.org/sbml/level3/version1/comp/version1" comp:required="true">
    <model id="top"><comp:listOfSubmodels><comp:submodel comp:id="s" comp:modelRef="e"/></comp:listOfSubmodels></model>
    <comp:listOfExternalModelDefinitions><comp:externalModelDefinition comp:id="e" comp:source="enzyme.xml"/>
    </comp:listOfExternalModelDefinitions></sbml>)");
  write("enzyme.xml", support::Sbml().variable("x", 1, "-x").text());
  output_of("mkdir t && cp " PROPSYNTH_SOURCE_DIR "/templates/range.json t");
  for (const std::string arguments :
       {"top.xml -o enzyme.xml", "simulate top.xml -o enzyme.xml", "mapk.xml --templates t -o t/range.json"})
    EXPECT_THAT(shell("propsynth " + arguments).err, HasSubstr("would overwrite an input")) << arguments;
}

TEST_F(Failures, ATableThatCouldBeMisreadIsRefused) {
  write("c.csv", "conditionId,S,s,Remarks\nlow,1,2,new batch\n");
  expect_refusal("simulate enzyme.xml --conditions c.csv", 2, "two columns stand for S");
  write("c.csv", "conditionId,S,Remarks\nlow,1,new batch\n");
  output_of("propsynth simulate enzyme.xml --conditions c.csv --time 1");
  write("claims.txt", "P < 1\n");
  write("p.csv", "parameterId,lowerBound,upperBound,estimated\nk3,1,2,0\n");
  expect_refusal("calibrate enzyme.xml claims.txt --parameters p.csv", 2, "no column 'estimate'");
}

}  // namespace
}  // namespace propsynth::cli
