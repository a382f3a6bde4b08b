#pragma once

#include <string>
#include <vector>

namespace propsynth::cli {

/// The whole program, given the arguments after its name. Returns the exit status.
int run(std::vector<std::string> arguments);

}  // namespace propsynth::cli
