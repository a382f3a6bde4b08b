#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace propsynth::report::markdown {

/// GitHub refuses a comment of over 65,536 characters.
inline constexpr std::size_t most_rows = 60;

/// Someone else's text.
std::string escaped(std::string_view text);

/// Nothing if there are no rows. The header and each row are written out, with their bars.
std::string table(std::string_view header, std::vector<std::string> rows);

}  // namespace propsynth::report::markdown
