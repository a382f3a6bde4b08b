#include "support/sbml_text.hpp"
#include "workspace.hpp"

namespace propsynth::cli {
namespace {

using ChangingFiles = Workspace;
using testing::HasSubstr;

TEST_F(ChangingFiles, AnEditSavedDuringAnUpdateIsKept) {
  output_of("propsynth enzyme.xml --species P -o p.json && sed s/P.range/mine/ p.json >edited.json && mkfifo slow.xml");
  // The model is opened after the properties have been read, so the edit falls in between.
  const Outcome outcome = shell(
      "{ cat edited.json >p.json; cat enzyme.xml; } >slow.xml &\n"
      "propsynth check slow.xml p.json --update --set k3=1 -o results.json");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("p.json: the file was changed while this command ran"));
  EXPECT_EQ(read("p.json"), read("edited.json"));
  EXPECT_EQ(output_of("ls -A | grep -e results -e tmp || true"), "");
}

TEST_F(ChangingFiles, ABatchFollowsASubmodelEvenIfItCouldNotBeLoaded) {
  write("whole.xml", R"(<sbml xmlns="http://www.sbml.org/sbml/level3/version2/core" level="3" version="2"
 xmlns:comp="http://www.sbml.org/sbml/level3/version1/comp/version1" comp:required="true"><model id="whole">
<comp:listOfSubmodels><comp:submodel comp:id="a" comp:modelRef="part"/></comp:listOfSubmodels></model>
<comp:listOfExternalModelDefinitions><comp:externalModelDefinition comp:id="part" comp:source="part.xml"
 comp:modelRef="m"/></comp:listOfExternalModelDefinitions></sbml>)");
  const std::string batch = "propsynth batch whole.xml -o results";
  write("part.xml", support::Sbml().add("Reactions", R"(<reaction id="r" reversible="false"/>)").text());
  EXPECT_THAT(shell(batch).err, HasSubstr("1 cannot-analyse."));
  write("part.xml", support::Sbml().variable("x", 1, "-x").text());
  EXPECT_THAT(shell(batch).err, HasSubstr("1 done."));
  EXPECT_THAT(shell(batch).err, HasSubstr("1 done (1 kept"));
}

}  // namespace
}  // namespace propsynth::cli
