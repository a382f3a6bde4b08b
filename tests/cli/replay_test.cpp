#include "cli/replay.hpp"

#include <gtest/gtest.h>

#include "propsynth/logic/parse.hpp"

namespace propsynth::cli {
namespace {

TEST(Replay, QuotesItsWordsAndReachesAsFarAsTheFormula) {
  const analysis::Check check{.setup = {.population = {.seed = 4, .set = {{"k", 0.5}}}}};
  const analysis::Result result{
      .horizon = {5, 201}, .counterexample = 3, .formula = logic::parse("F<=10 amount(B) > 0")};
  EXPECT_EQ(
      replay_command(std::vector<std::string>{"it's.xml"}, {check}, result),
      R"(propsynth simulate 'it'\''s.xml' --sample 3 --time 10 --points 401 --species 'amount(B)' --seed 4 --set k=0.5)");
}

}  // namespace
}  // namespace propsynth::cli
