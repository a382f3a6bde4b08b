#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "propsynth/hint.hpp"

namespace propsynth::study {

struct Progress {
  std::string activity;  ///< In words.
  std::size_t done = 0;
  std::size_t total = 0;     ///< 0 if it is not known.
  double seconds_left = -1;  ///< Negative if it is not known.
};

/// How a study talks to its caller, and is told to stop. By default it says nothing. The functions are called on any
/// thread, but on one at a time.
struct Listener {
  std::function<void(const std::string&)> note = [](const std::string&) {};
  std::function<void(const std::string&)> warn = [](const std::string&) {};
  std::function<void(const Progress&)> progress = [](const Progress&) {};
  std::stop_token stop;  ///< Once a stop is requested, the call that is running throws Cancelled.
  Vocabulary vocabulary = nullptr;
};

}  // namespace propsynth::study
