#include "support/sbml_text.hpp"
#include "workspace.hpp"

namespace propsynth::cli {
namespace {

using testing::HasSubstr;
using testing::Not;

class ControlCharacters : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    write("m\nforged\x1b[2J\uFFFF\u202E\u202C.xml", support::Sbml()
                                                        .species("A", 1, {.name = "a&#10;forged&#13;&#x9b;&#x202e;"})
                                                        .parameter("k", 1)
                                                        .reaction({{"A", 1}}, {}, "k * A")
                                                        .text());
    write("p.json", R"({"format": "propsynth/1", "odd\nforged": 1, "properties": [{"id": "p\nforged\u001b[2J\ufffe",
                        "description": "d\nforged\uffff", "formula": "G<=1 A > 2"}]})");
  }

  static void expect_tame(const std::string& text) {
    for (const char* wild : {"\nforged", "\x1b", "\r", "\u009b", "\xE2\x80\xAE", "\uFFFE", "\uFFFF"})
      EXPECT_THAT(text, Not(HasSubstr(wild)));
  }
};

TEST_F(ControlCharacters, ReachTheTerminalFromNoCommand) {
  for (const std::string command :
       {"m?f*", "m?f* --scan k=1,2", "check m?f* p.json", "diff m?f* --set-new k=9", "simulate m?f* --set q=1",
        "batch m?f* -o results --set q=1", "calibrate m?f* p.json --parameter k=1:2 --max-evaluations 50"}) {
    SCOPED_TRACE(command);
    const Outcome outcome = shell("propsynth " + command);
    EXPECT_THAT(outcome.err, HasSubstr("forged"));
    expect_tame(outcome.out + outcome.err);
  }
}

TEST_F(ControlCharacters, LeaveJunitWellFormedAndTheReplayCommandUsable) {
  const nlohmann::json check = nlohmann::json::parse(shell("propsynth check m?f* p.json --junit j.xml").out);
  output_of("xmllint --noout j.xml");
  expect_tame(read("j.xml"));
  EXPECT_EQ(check["results"][0]["id"], "p\nforged\x1b[2J\uFFFE");
  output_of(check["results"][0]["counterexample"]["command"]);
}

}  // namespace
}  // namespace propsynth::cli
