#pragma once

#include <string>

namespace propsynth::io {

/// The contents of `REVISION:PATH` in the repository of the current folder. It must not start with a dash. Throws
/// InputError with what git says.
std::string read_from_git(const std::string& object);

}  // namespace propsynth::io
