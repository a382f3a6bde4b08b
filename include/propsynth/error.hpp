#pragma once

#include <stdexcept>

namespace propsynth {

/// Bad usage or unreadable input. The message names the file, the place and the cause.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A readable model that cannot be analysed. The message says why.
struct AnalysisError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace propsynth
