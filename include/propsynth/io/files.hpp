#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace propsynth::io {

/// The whole of a file. Throws InputError if it cannot be read or is over the limit.
std::string read_bytes(const std::filesystem::path& file, std::size_t most_megabytes);

/// As `read_bytes`, in UTF-8 and without a byte order mark. The file is UTF-8 unless such a mark says otherwise.
std::string read_text(const std::filesystem::path& file, std::size_t most_megabytes);

/// As `read_text`, of what has been read.
std::string decode_text(std::string bytes);

/// Where the LibTorch module, the classifier and the templates are: beside the running program. Another program that
/// links the library passes the `propsynth_HOME` of its CMake package instead.
std::filesystem::path home();

/// In hexadecimal.
std::string sha256(std::string_view bytes);

/// The `sha256` of a regular file. Empty for anything else, and for one that cannot be read.
std::string digest_of(const std::filesystem::path& file);

}  // namespace propsynth::io
