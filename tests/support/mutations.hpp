#pragma once

#include <gtest/gtest.h>

#include <random>

#include "propsynth/error.hpp"

namespace propsynth::support {

/// Damages a text in many ways. `read` may accept or refuse each, but only with an error that is meant for users.
template <typename Read>
void expect_only_input_errors(const std::string& valid, int trials, const Read& read) {
  const std::vector<std::string> pieces{
      "",  "0", "-1", "1e999", "nan", "\"", "{",    "}",   "[", "(",    ")",
      ",", "*", "^",  "\n",    " ",   "\\", "null", "{x}", "F", "\xff", std::string(1, 0)};
  std::mt19937 random(11);
  read(valid);
  for (int trial = 0; trial < trials; ++trial) {
    std::string text = valid;
    for (auto edits = 1 + random() % 3; edits > 0; --edits) {
      const std::string piece =
          random() % 3 == 0 ? valid.substr(random() % valid.size(), random() % 20) : pieces[random() % pieces.size()];
      text.replace(random() % (text.size() + 1), random() % 4 == 0 ? random() % 30 : random() % 3, piece);
    }
    try {
      read(text);
    } catch (const InputError&) {
      continue;
    } catch (const std::exception& error) {
      FAIL() << error.what() << " for\n" << text;
    }
  }
}

}  // namespace propsynth::support
