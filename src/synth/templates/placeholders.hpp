#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace propsynth::synth {

/// Gives the text for a placeholder from its name.
using Substitute = std::function<std::string(std::string_view name)>;

/// Replaces each `{NAME}`. Throws InputError for a brace that is never closed.
std::string expand(std::string_view text, const Substitute& substitute);

}  // namespace propsynth::synth
