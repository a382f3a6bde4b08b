// A message may be about a setting, but only an interface knows how its users give one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace propsynth {

enum class Setting : std::uint8_t {
  before,
  clamp,
  classifier,
  engine,
  equilibrate,
  kind,
  molecules,
  parameter,
  points,
  probability,
  rename,
  samples,
  scan,
  sedml,
  set,
  species,
  templates,
  threshold,
  time,
  traces,
  update,
  vary,
  vary_parameters,
  write_model,
};

/// A setting that is at fault, or that would mend what a message says.
struct Hint {
  Setting setting;
  std::string detail;  ///< What follows its name, such as a value to give it.
};

using Hints = std::vector<Hint>;

/// An interface's name for each setting. Null where there are none.
using Vocabulary = std::string (*)(Setting);

/// The text, with the hints in parentheses if there is a vocabulary for them.
inline std::string hinted(std::string_view text, const Hints& hints, Vocabulary vocabulary) {
  std::string result(text);
  if (vocabulary == nullptr || hints.empty()) return result;
  for (const Hint& hint : hints) {
    result += (&hint == hints.data() ? " (" : ", ") + vocabulary(hint.setting);
    if (!hint.detail.empty()) result += ' ' + hint.detail;
  }
  return result + ')';
}

}  // namespace propsynth
