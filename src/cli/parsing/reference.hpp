// Other forms of --help, made from the same declarations.
#pragma once

#include <string>

namespace CLI {
class App;
}

namespace propsynth::cli {

/// In roff.
std::string manual_page(const CLI::App& program);

std::string bash_completion(const CLI::App& program);

}  // namespace propsynth::cli
