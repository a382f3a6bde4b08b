#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "propsynth/properties/document.hpp"

namespace propsynth::properties {

inline constexpr std::string_view format = "propsynth/1";

/// The text of a properties file.
std::string to_json(const Document& document);

/// Throws InputError, which names `source`, the place and the cause. Every formula of the result parses.
Document from_json(std::string_view text, const std::string& source);

/// One formula a line, after an optional `ID:`. `#` starts a comment. Throws InputError like `from_json`.
Document from_lines(std::string_view text, const std::string& source);

/// A file of either form.
Document read(const std::filesystem::path& file);

}  // namespace propsynth::properties
