#include "support/sbml_text.hpp"
#include "workspace.hpp"

namespace propsynth::cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class LinkedCells : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    write("old.xml", growth("fed", 2));
    write("new.xml", growth("fed", 6));
    write("c.tsv", "conditionId\tv\nrich\tfed\nplain\tv\n");
  }

  static std::string growth(const std::string& id, double value) {
    return support::Sbml()
        .species("A", 0)
        .parameter("v", 1)
        .parameter(id, value)
        .reaction({}, {{"A", 1}}, "v - A")
        .text();
  }
};

TEST_F(LinkedCells, FollowARevisionAlsoFromAStoredFile) {
  output_of("propsynth old.xml --conditions c.tsv -o p.json && propsynth check old.xml p.json");
  EXPECT_EQ(json::parse(read("p.json"))["setup"]["conditions"],
            json::parse(R"([{"name": "rich", "follow": {"v": "fed"}}, {"name": "plain"}])"));
  output_of("/usr/bin/python3 -m jsonschema -i p.json " PROPSYNTH_SOURCE_DIR "/docs/properties.schema.json");
  for (const std::string command :
       {"check new.xml p.json", "check old.xml p.json --set fed=6", "diff old.xml new.xml --conditions c.tsv",
        "diff old.xml --set-new fed=6 --conditions c.tsv"})
    EXPECT_EQ(shell("propsynth " + command).status, 1) << command;
  output_of("propsynth check new.xml p.json --condition rich --set v=2");
}

TEST_F(LinkedCells, AreRenamed) {
  write("renamed.xml", growth("feed", 2));
  output_of("propsynth old.xml --conditions c.tsv -o p.json");
  EXPECT_THAT(shell("propsynth check renamed.xml p.json").err, HasSubstr("Renamed: fed → feed."));
  output_of("propsynth diff old.xml renamed.xml --conditions c.tsv --rename fed=feed");
  output_of("propsynth check renamed.xml p.json --rename fed=feed --update && propsynth check renamed.xml p.json");
}

TEST_F(LinkedCells, AreReplayed) {
  const json check = json::parse(shell("propsynth check new.xml --conditions c.tsv --formula 'G<=30 A < 3'").out);
  EXPECT_THAT(output_of(check["results"][0]["counterexample"]["command"]),
              testing::ContainsRegex(",(5\\.99|6)[.0-9]*\n$"));
}

TEST_F(LinkedCells, FollowAnUnknownButCannotBeOne) {
  write("claims.txt", "G[20,20] (4.9 < A < 5.1)\n");
  const std::string calibrate = "propsynth calibrate old.xml claims.txt --condition 'rich: v=fed' --parameter ";
  EXPECT_NEAR(json::parse(output_of(calibrate + "fed=1:9"))["parameters"]["fed"].get<double>(), 5, 0.1);
  EXPECT_THAT(shell(calibrate + "v=1:9").err, HasSubstr("cannot be an unknown"));
}

}  // namespace
}  // namespace propsynth::cli
