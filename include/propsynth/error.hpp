#pragma once

#include <stdexcept>

#include "propsynth/hint.hpp"

namespace propsynth {

struct Error : std::runtime_error {
  explicit Error(const std::string& message, Hints about = {}) : std::runtime_error(message), hints(std::move(about)) {}

  Hints hints;
};

/// Bad usage or unreadable input. The message names the file, the place and the cause.
struct InputError : Error {
  using Error::Error;
};

/// A readable model that cannot be analysed. The message says why.
struct AnalysisError : Error {
  using Error::Error;
};

/// The caller asked for the work to stop.
struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("the work was cancelled") {}
};

}  // namespace propsynth
