#include "workspace.hpp"

namespace propsynth::cli {
namespace {

using Batches = Workspace;
using testing::HasSubstr;

TEST_F(Batches, PlainShardedAndSingleRunsGiveTheSameFiles) {
  write("page.xml", "<html></html>");
  EXPECT_THAT(shell("propsynth batch . -o plain").err, HasSubstr("4 models: 3 done, 1 bad-input."));
  output_of("propsynth batch . -o shards --shard 1/2 && propsynth batch . -o shards --shard 2/2 --threads 1");
  EXPECT_THAT(shell("propsynth batch . -o shards").err, HasSubstr("(3 kept from an earlier run)"));
  output_of("diff -r -x 'summary*' -x .propsynth plain shards && propsynth mapk.xml | cmp - plain/mapk.json");
  EXPECT_EQ(shell("propsynth batch . -o plain --strict").status, 3);
  EXPECT_THAT(shell("propsynth batch . -o plain --seed 2").err, testing::Not(HasSubstr("kept")));
}

TEST_F(Batches, AModelWithoutTheSpeciesIsNoFailure) {
  const Outcome outcome = shell("propsynth batch . --species Erk --species Product -o out.d --strict");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("2 done, 1 no-match"));
}

TEST_F(Batches, AKilledRunLeavesWholeFilesAndIsContinued) {
  output_of("mkdir in; for i in $(seq 24); do cp mapk.xml in/$i.xml; done");
  shell(
      "propsynth batch in -o results & until [ -e results/.propsynth/9 ] || ! kill -0 $!; do sleep 0.01; done; kill "
      "-KILL $!");
  output_of("for file in results/*.json; do tail -n 1 $file | grep -qx '}' || exit 1; done");
  EXPECT_THAT(shell("propsynth batch in -o results").err, testing::ContainsRegex("24 done \\([0-9]+ kept"));
}

TEST_F(Batches, KeepsAFileThatItDidNotWrite) {
  write("enzyme.json", "mine");
  EXPECT_THAT(shell("propsynth batch enzyme.xml -o .").err, HasSubstr("is kept as ./enzyme.json."));
  EXPECT_EQ(output_of("propsynth batch enzyme.xml -o . --seed 2 && cat *.bak"), "mine");
}

TEST_F(Batches, BadUsageStopsItBeforeAnyModel) {
  for (const std::string options : {"--before S=1", "--kind guard --classifier mapk.xml", "--report r/summary.csv"})
    EXPECT_EQ(shell("propsynth batch . -o r " + options).status, 2) << options;
}

}  // namespace
}  // namespace propsynth::cli
