#include <gmock/gmock.h>
#include <unistd.h>

#include "propsynth/classify/classifier.hpp"
#include "propsynth/error.hpp"

namespace propsynth::classify {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using testing::ThrowsMessage;

const fs::path networks = PROPSYNTH_SOURCE_DIR "/tests/classify/networks";

std::vector<Vote> rank_two_falls_and_a_rise(const fs::path& file) {
  const std::vector<double> rise{0, 1};
  const std::vector<double> fall{1, 0};
  return Classifier(file).rank(std::vector<std::span<const double>>{fall, rise, fall});
}

void expect_refused(const fs::path& file, const std::string& cause) {
  EXPECT_THAT([&] { rank_two_falls_and_a_rise(file); },
              ThrowsMessage<InputError>(AllOf(StartsWith(file.string()), HasSubstr(cause), Not(HasSubstr("\n")))));
}

TEST(Contract, AnotherNetworkBringsItsOwnClasses) {
  EXPECT_THAT(rank_two_falls_and_a_rise(networks / "up-or-down.pt"),
              ElementsAre(FieldsAre("down", 2, 0.667), FieldsAre("up", 1, 0.333)));
}

TEST(Contract, AMissingFileIsRefusedAtOnce) {
  EXPECT_THAT([] { Classifier(networks / "absent.pt"); }, ThrowsMessage<InputError>(HasSubstr("No such file")));
  EXPECT_THAT([] { Classifier{networks}; }, ThrowsMessage<InputError>(HasSubstr("it is not a file")));
}

TEST(Contract, OtherFilesAreNotTorchScript) {
  expect_refused(networks / "make.py", "TorchScript");
  const fs::path cut = fs::path(testing::TempDir()) / ("cut-" + std::to_string(getpid()) + ".pt");
  fs::copy_file(default_network(), cut, fs::copy_options::overwrite_existing);
  for (const int size : {5000, 0}) {
    fs::resize_file(cut, size);
    expect_refused(cut, "TorchScript");
  }
  fs::remove(cut);
}

TEST(Contract, EachBreachIsNamed) {
  expect_refused(networks / "no-shapes.pt", "needs an attribute 'shapes'");
  expect_refused(networks / "repeated-shape.pt", "repeats a template id");
  expect_refused(networks / "missing-column.pt", "a column for each of 'shapes'");
  expect_refused(networks / "scores.pt", "sum to 1");
  expect_refused(networks / "not-a-number.pt", "sum to 1");
  expect_refused(networks / "two-inputs.pt", "must take one tensor");
  expect_refused(networks / "fixed-length.pt", "is invalid for input of size");
}

TEST(Contract, TheShippedNetworkIsSmall) { EXPECT_LT(fs::file_size(default_network()), 2'000'000); }

}  // namespace
}  // namespace propsynth::classify
