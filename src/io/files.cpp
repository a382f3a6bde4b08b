#include "propsynth/io/files.hpp"

#include <fmt/ranges.h>
#include <nettle/sha2.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "limits.hpp"
#include "propsynth/error.hpp"

namespace propsynth::io {

std::string read_bytes(const std::filesystem::path& file, std::size_t most_megabytes) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), "rb"), std::fclose);
  std::string bytes;
  std::array<char, 1U << 16U> buffer;
  while (stream && std::feof(stream.get()) == 0 && std::ferror(stream.get()) == 0) {
    bytes.append(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), stream.get()));
    if (bytes.size() > most_megabytes * limits::megabyte) {
      throw InputError(fmt::format("{}: the file is larger than the limit of {} MB", file.string(), most_megabytes));
    }
  }
  if (!stream || std::ferror(stream.get()) != 0) {
    throw InputError(fmt::format("{}: cannot read the file: {}", file.string(), std::strerror(errno)));
  }
  return bytes;
}

std::string read_text(const std::filesystem::path& file, std::size_t most_megabytes) {
  std::string text = decode_text(read_bytes(file, most_megabytes));
  if (text.find('\0') != std::string::npos)
    throw InputError(file.string() + ": this is not text in UTF-8; save it in that encoding");
  return text;
}

std::string decode_text(std::string bytes) {
  const auto size = static_cast<std::int32_t>(bytes.size());
  std::int32_t mark = 0;
  UErrorCode status = U_ZERO_ERROR;
  const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status);
  if (encoding == nullptr) return bytes;
  std::string text;
  icu::UnicodeString(bytes.data() + mark, size - mark, encoding).toUTF8String(text);
  return text;
}

std::filesystem::path home() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }

std::string sha256(std::string_view bytes) {
  sha256_ctx context{};
  sha256_init(&context);
  sha256_update(&context, bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
  std::array<std::uint8_t, SHA256_DIGEST_SIZE> digest{};
  sha256_digest(&context, digest.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string digest_of(const std::filesystem::path& file) {
  constexpr std::size_t most_megabytes = 256;
  try {
    return is_regular_file(file) ? sha256(read_bytes(file, most_megabytes)) : "";
  } catch (const std::runtime_error&) {
    return "";
  }
}

}  // namespace propsynth::io
