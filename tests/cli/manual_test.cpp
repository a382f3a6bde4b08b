#include "workspace.hpp"

namespace propsynth::cli {
namespace {

/// Runs a page's commands in order: each line of its `sh` blocks, and each call of the program in its `yaml` blocks.
/// A comment "# exits N" gives a status other than 0. A block that follows a line ending in "`FILE`:" is saved as that
/// file.
class Manual : public Workspace, public testing::WithParamInterface<const char*> {};

TEST_P(Manual, CommandsWork) {
  output_of("cp -r " PROPSYNTH_SOURCE_DIR "/models .");
  std::ifstream page(std::filesystem::path(PROPSYNTH_SOURCE_DIR) / GetParam());
  std::string language;
  std::string file;
  int commands = 0;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("```")) {
      if (!language.empty()) file.clear();
      language = language.empty() ? line.substr(3) + ' ' : "";
    } else if (language.empty() && line.ends_with("`:")) {
      const std::size_t start = line.rfind('`', line.size() - 3) + 1;
      file = line.substr(start, line.size() - 2 - start);
      std::filesystem::create_directories((folder / file).parent_path());
    } else if (!language.empty() && !file.empty() && language != "yaml ") {
      std::ofstream(folder / file, std::ios::app) << line << '\n';
    } else if (language == "sh " || (language == "yaml " && line.find(" propsynth ") != std::string::npos)) {
      const std::string command = language == "sh " ? line : line.substr(line.find(" propsynth "));
      const std::size_t mark = command.find("# exits ");
      const Outcome outcome = shell("export GITHUB_STEP_SUMMARY=step.md; " + command);
      ASSERT_EQ(outcome.status, mark == std::string::npos ? 0 : std::stoi(command.substr(mark + 8))) << command << '\n'
                                                                                                     << outcome.err;
      ++commands;
    }
  }
  EXPECT_GT(commands, 0);
}

INSTANTIATE_TEST_SUITE_P(Pages, Manual,
                         testing::Values("README.md", "docs/tutorial.md", "docs/calibration.md", "docs/statistics.md",
                                         "docs/stochastic.md", "docs/batch.md", "docs/experiments.md",
                                         "docs/templates.md", "docs/measurements.md", "docs/stimuli.md",
                                         "docs/coverage.md"));

}  // namespace
}  // namespace propsynth::cli
