// Which options go together. Each function throws InputError.
#pragma once

#include "cli/commands.hpp"

namespace CLI {
class App;
}

namespace propsynth::cli {

/// A model, or else traces with no option that is about a model.
void require_source(const CLI::App& command);

/// With the method that the options imply, and the properties file wherever it was typed.
CheckCommand completed(CheckCommand check, const CLI::App& command);

}  // namespace propsynth::cli
