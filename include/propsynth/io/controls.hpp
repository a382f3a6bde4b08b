// Characters that act on whatever shows them.
#pragma once

#include <string>
#include <string_view>

namespace propsynth::io {

/// As valid UTF-8, with a replacement for each control character, line separator and mark of direction, and for the two
/// characters that XML forbids besides.
std::string replace_controls(std::string_view text, std::string (*replacement)(char32_t));

}  // namespace propsynth::io
