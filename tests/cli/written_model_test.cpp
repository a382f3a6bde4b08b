#include "support/sbml_text.hpp"
#include "workspace.hpp"

namespace propsynth::cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class WrittenModel : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    write("m.xml", support::Sbml(2)
                       .species("A", 0)
                       .species("S", 1)
                       .parameter("k", 1)
                       .parameter("j", 0)
                       .initially("j", "1 + 0 * k")
                       .variable("u", 1, "-u")
                       .reaction({{"S", 1}}, {{"A", 1}}, "k * j * u * S")
                       .reaction({{"A", 1}}, {}, "d * A", {{"d", 1}})
                       .event("time > 0.5", {{"S", "2"}})
                       .text());
    write("claims.txt", "G[1,1] (1 < A < 2)\n");
  }

  const std::string calibrate = "propsynth calibrate m.xml claims.txt --parameter k=0.01:100 --write-model fit.xml ";
};

TEST_F(WrittenModel, GivesTheSamplesThatWereCertified) {
  write("e.sedml", R"(<sedML xmlns="http://sed-ml.org/" level="1" version="1"><listOfSimulations>
<uniformTimeCourse id="s" initialTime="0" outputEndTime="1"/></listOfSimulations><listOfModels>
<model id="m" source="m.xml"><listOfChanges>
<changeAttribute target="/s:sbml/s:model/s:listOfCompartments/s:compartment/@size" newValue="5"/></listOfChanges></model>
</listOfModels><listOfTasks><task id="t" modelReference="m" simulationReference="s"/></listOfTasks></sedML>)");
  const std::string last = " --sample 3 --time 1 --species A | tail -n 1 | cut -d, -f3";
  for (const std::string changes : {"--set j=7 --set r2.d=3", "--set 'amount(S)=9'", "--clamp S=3", "--clamp u=2",
                                    "--disable r2", "--sedml e.sedml"}) {
    const double k = json::parse(output_of(calibrate + changes))["parameters"]["k"];
    EXPECT_NEAR(std::stod(output_of("propsynth simulate fit.xml" + last)),
                std::stod(output_of(fmt::format("propsynth simulate m.xml --set k={} {}{}", k, changes, last))), 1e-3)
        << changes;
  }
}

TEST_F(WrittenModel, PassesTheFileWhoseSetupItTook) {
  output_of("propsynth m.xml --species A --time 3 --clamp S=3 --clamp u=1 --set j=2 -o p.json");
  output_of(
      "propsynth calibrate m.xml p.json --parameter k=0.1:9 --write-model fit.xml && propsynth check fit.xml p.json");
}

TEST_F(WrittenModel, IsRefusedWhereAFileCannotSayWhatWasDone) {
  const std::pair<const char*, const char*> cases[] = {{"--equilibrate --set j=2", "give its value at rest"},
                                                       {"--clamp S=1 --condition 'a: S=2'", "another value"},
                                                       {"--clamp 'amount(S)=1'", "clamp S itself"}};
  for (const auto& [changes, cause] : cases) {
    const Outcome outcome = shell(calibrate + changes);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_FALSE(exists(folder / "fit.xml"));
}

}  // namespace
}  // namespace propsynth::cli
