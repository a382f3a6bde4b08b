#include "propsynth/io/files.hpp"
#include "support/mutations.hpp"
#include "support/readers.hpp"

namespace propsynth::support {
namespace {

std::string source(const std::string& file) { return io::read_text(PROPSYNTH_SOURCE_DIR "/" + file, 1); }

TEST(DamagedInput, Formulas) { expect_only_input_errors(source("tests/fuzz/formula/all.txt"), 20'000, read_formula); }

TEST(DamagedInput, Templates) {
  for (const std::string name : {"damped", "levels", "responds", "split"})
    expect_only_input_errors(source("templates/" + name + ".json"), 4000, read_template);
}

TEST(DamagedInput, PropertiesFiles) {
  for (const char* file : {"tests/properties/format-1.json", "tests/fuzz/properties/lines.txt"})
    expect_only_input_errors(source(file), 2000, read_properties);
}

TEST(DamagedInput, Networks) { expect_only_input_errors(source("tests/fuzz/network/all.net"), 20'000, read_network); }

}  // namespace
}  // namespace propsynth::support
