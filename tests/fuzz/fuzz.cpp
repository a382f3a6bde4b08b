// For libFuzzer; see scripts/fuzz. The build makes one program for each READER.
#include "support/readers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  try {
    propsynth::support::READER({bytes, size});
  } catch (const propsynth::InputError&) {
    return 0;
  }
  return 0;
}
