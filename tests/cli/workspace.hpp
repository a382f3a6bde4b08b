#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace propsynth::cli {

using Words = std::vector<std::string>;

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// Null if the document has none with this id.
inline nlohmann::json property_of(const nlohmann::json& document, const std::string& id,
                                  const char* list = "properties") {
  for (const nlohmann::json& property : document[list]) {
    if (property["id"] == id) return property;
  }
  return nullptr;
}

/// A scratch folder with the example models, where shell commands run with the built program on their path.
class Workspace : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = std::filesystem::temp_directory_path() / "propsynth-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder = pattern;
    for (const char* name : {"mapk.xml", "enzyme.xml", "adaptation.xml"}) copy_model(name);
  }

  void copy_model(const std::string& name) const {
    std::filesystem::copy(std::filesystem::path(PROPSYNTH_SOURCE_DIR) / "models" / name, folder);
  }
  void TearDown() override { std::filesystem::remove_all(folder); }

  Outcome shell(const std::string& command) {
    write("script", command);
    const std::string programs = std::filesystem::path(PROPSYNTH_PROGRAM).parent_path();
    const int status = std::system(
        fmt::format("cd '{}' && PATH='{}':$PATH bash -o pipefail script >out 2>err", folder.string(), programs)
            .c_str());
    return {WEXITSTATUS(status), read("out"), read("err")};
  }

  /// The standard output of a command that must succeed.
  std::string output_of(const std::string& command) {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.err;
    return outcome.out;
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(folder / name).rdbuf();
    return text.str();
  }
  void write(const std::string& name, const std::string& text) const { std::ofstream(folder / name) << text; }

  std::filesystem::path folder;
};

}  // namespace propsynth::cli
