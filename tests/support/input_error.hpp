#pragma once

#include <string>

#include "propsynth/error.hpp"

namespace propsynth::support {

/// The message of the InputError that `action` throws.
template <class Action>
std::string input_error(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace propsynth::support
