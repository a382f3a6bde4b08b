#pragma once

#include <string>

#include "propsynth/error.hpp"

namespace propsynth {

/// Calls `action`, and puts `place` before the message of an InputError that it throws.
template <class Action>
auto in_context(const std::string& place, Action action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError(place + ": " + error.what(), error.hints);
  }
}

/// Calls `action`, and puts an InputError that it throws down to the setting.
template <class Action>
auto about(Setting setting, Action action) {
  try {
    return action();
  } catch (InputError& error) {
    error.hints.push_back(at_fault(setting));
    throw;
  }
}

}  // namespace propsynth
