// A message may be about a setting, but only an interface knows how its users give one.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace propsynth {

enum class Setting : std::uint8_t {
  all,
  at,
  before,
  clamp,
  classifier,
  condition,
  engine,
  equilibrate,
  kind,
  molecules,
  parameter,
  parameters,
  points,
  probability,
  rename,
  samples,
  scan,
  sedml,
  set,
  species,
  stimuli,
  templates,
  threshold,
  time,
  traces,
  update,
  vary,
  vary_parameters,
  write_model,
};

/// As it is spelt above. This will do as a `Vocabulary`.
inline std::string name_of(Setting setting) {
  constexpr std::array names{"all",    "at",          "before",  "clamp",           "classifier", "condition",
                             "engine", "equilibrate", "kind",    "molecules",       "parameter",  "parameters",
                             "points", "probability", "rename",  "samples",         "scan",       "sedml",
                             "set",    "species",     "stimuli", "templates",       "threshold",  "time",
                             "traces", "update",      "vary",    "vary_parameters", "write_model"};
  static_assert(names.size() == static_cast<std::size_t>(Setting::write_model) + 1);
  return names.at(static_cast<std::size_t>(setting));
}

/// A setting that would mend what a message says, or else the one that is at fault.
struct Hint {
  Setting setting;
  std::string detail;  ///< What follows its name, such as a value to give it.
  bool is_at_fault = false;
};

inline Hint at_fault(Setting setting) { return {.setting = setting, .is_at_fault = true}; }

using Hints = std::vector<Hint>;

/// An interface's name for each setting. Null where there are none.
using Vocabulary = std::string (*)(Setting);

/// The text after the setting that is at fault and before the others, if there is a vocabulary for them.
inline std::string hinted(std::string_view text, const Hints& hints, Vocabulary vocabulary) {
  std::string result(text);
  if (vocabulary == nullptr) return result;
  std::string remedies;
  for (const auto& [setting, detail, is_at_fault] : hints) {
    if (is_at_fault) {
      result.insert(0, vocabulary(setting) + ": ");
    } else {
      remedies.append(remedies.empty() ? "" : ", ")
          .append(vocabulary(setting))
          .append(detail.empty() ? "" : " ")
          .append(detail);
    }
  }
  return remedies.empty() ? result : result + " (" + remedies + ')';
}

}  // namespace propsynth
