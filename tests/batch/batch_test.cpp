#include "propsynth/batch/batch.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "propsynth/error.hpp"

namespace propsynth::batch {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

std::string contents(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

/// Does what the file says. Its answer is the id of its process.
Answer obey(Task& task) {
  const std::string order = contents(task.file);
  if (order.starts_with("borrow")) task.depends_on(task.file.parent_path() / "part.txt");
  if (order == "borrow") throw AnalysisError("in another file");
  if (order.ends_with("hang")) pause();
  if (order == "crash") raise(SIGKILL);
  if (order == "refuse") throw InputError("=bad, \"very\"");
  std::vector<char> hoard(order == "hoard" ? std::size_t{1} << 31U : 1);
  return {.properties = hoard.size(), .text = std::to_string(getpid())};
}

class Batch : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = fs::temp_directory_path() / "propsynth-XXXXXX";
    folder = mkdtemp(pattern.data());
    options = {.folder = folder / "out", .timeout = 0.5, .megabytes = 512, .work = obey};
  }
  void TearDown() override { fs::remove_all(folder); }

  void add(const std::string& name, const std::string& order) const {
    fs::create_directories((folder / "in" / name).parent_path());
    std::ofstream(folder / "in" / name) << order;
  }
  [[nodiscard]] std::vector<std::string> statuses() const {
    std::vector<std::string> found;
    for (const Record& record : run(find_inputs(std::vector{folder / "in"}), options))
      found.push_back(std::string(name(record.answer.status)) + (record.is_reused ? " again" : ""));
    return found;
  }

  fs::path folder;
  Options options;
};

TEST_F(Batch, AModelThatHangsCrashesOrHoardsCostsOnlyItself) {
  for (const char* order : {"crash", "fine", "hang", "hoard", "refuse", "well"})
    add(std::string(order) + ".xml", order);
  options.cores = 2;
  EXPECT_THAT(statuses(), ElementsAre("crashed", "done", "timeout", "out-of-memory", "bad-input", "done"));
  EXPECT_EQ(nlohmann::json::parse(contents(folder / "out/summary.json"))["models"][1]["file"], "fine.json");
  EXPECT_THAT(contents(folder / "out/summary.csv"), testing::HasSubstr(R"(,"'=bad, ""very""")"));
}

TEST_F(Batch, AWorkerServesManyModelsAndLikeNamesAreKeptApart) {
  for (const char* file : {"a/m.xml", "b/M.xml.gz", "summary.xml", "notes.txt", ".hidden/x.xml"}) add(file, "fine");
  const std::vector<Record> records = run(find_inputs(std::vector{folder / "in", folder / "in/a/../a/m.xml"}), options);
  ASSERT_EQ(records.size(), 3);
  std::set<std::string> processes;
  for (const Record& record : records) processes.insert(contents(folder / "out" / (record.input.name + ".json")));
  EXPECT_THAT(processes, ElementsAre(testing::MatchesRegex("[0-9]+")));
}

TEST_F(Batch, RedoesOnlyWhatChanged) {
  for (const char* file : {"a.xml", "b.xml", "c.xml"}) add(file, "fine");
  add("d.xml", "hang");
  options.shards = 2;
  EXPECT_THAT(statuses(), ElementsAre("done", "done"));
  options.shards = 1;
  EXPECT_THAT(statuses(), ElementsAre("done again", "done", "done again", "timeout"));
  add("a.xml", "edited");
  fs::remove(folder / "out/b.json");
  EXPECT_THAT(statuses(), ElementsAre("done", "done", "done again", "timeout again"));
  options.timeout = 0.6;
  EXPECT_THAT(statuses(), ElementsAre("done again", "done again", "done again", "timeout"));
  options.fingerprint = "other options";
  EXPECT_THAT(statuses(), ElementsAre("done", "done", "done", "timeout"));
}

TEST_F(Batch, AnyOutcomeIsRedoneOnceAnotherFileThatItReadChanges) {
  add("a.xml", "borrow");
  add("b.xml", "borrow and hang");
  add("c.xml", "borrow and finish");
  add("d.xml", "refuse");
  for (const char* part : {"first", "second"}) {
    add("part.txt", part);
    EXPECT_THAT(statuses(), ElementsAre("cannot-analyse", "timeout", "done", "bad-input"));
    EXPECT_THAT(statuses(), ElementsAre("cannot-analyse again", "timeout again", "done again", "bad-input"));
  }
}

}  // namespace
}  // namespace propsynth::batch
