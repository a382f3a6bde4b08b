#include "propsynth/report/synthesis_summary.hpp"

#include <gmock/gmock.h>

namespace propsynth::report {
namespace {

using ::testing::HasSubstr;

synth::Synthesis example_synthesis() {
  const model::Grid grid{.time = 60};
  std::vector<double> spike(grid.points);
  spike[103] = 5;
  return {.horizon = {60},
          .properties = {{.species = {"A"}, .template_id = "transient", .description = "A rises"},
                         {.species = {"Slow"}, .template_id = "steady", .description = "Slow stays"}},
          .skipped = {{"B", "it failed"}},
          .summaries = {{"A", grid, spike, true}, {"B", grid}, {"Slow", {.time = 900}, {1, 1.01}, false}}};
}

TEST(SynthesisSummary, HasALineForEachSpeciesAndLosesNoSpike) {
  EXPECT_EQ(synthesis_summary(example_synthesis(), {.time_unit = "minute"}, {.horizon_chosen = true}),
            "  A     ▁▁▁▁▁▁▁▁▁▁█▁▁▁▁▁▁▁▁▁  transient  \n    A rises\n"
            "  B                           skipped    it failed\n"
            "  Slow  ▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄  steady      [horizon 900 min]\n    Slow stays\n"
            "Horizon 60 min, chosen from the dynamics; "
            "1 species on another time scale.\n"
            "Certified 2 of 3 species at probability 0.9 or more; 1 skipped.\n");
}

TEST(SynthesisSummary, SaysWhatBecameOfTheSamplesAndKeepsTextHarmless) {
  synth::Synthesis synthesis = example_synthesis();
  synthesis.counts = {.samples = 1024, .failed = 3, .redrawn = 500, .first_failure = "\x1b[2J"};
  const std::string text = synthesis_summary(synthesis, {}, {.nothing_varied = true});
  EXPECT_THAT(text, HasSubstr("Nothing varied"));
  EXPECT_THAT(text, HasSubstr("3 of 1024 samples failed"));
  EXPECT_THAT(text, HasSubstr("500 of 1024 samples were drawn again"));
  EXPECT_EQ(text.find('\x1b'), std::string::npos);
}

}  // namespace
}  // namespace propsynth::report
