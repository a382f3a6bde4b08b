#include "source.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <libxml/parser.h>
#include <libxml/uri.h>

#include <array>

#include "git.hpp"
#include "limits.hpp"
#include "propsynth/error.hpp"
#include "propsynth/io/files.hpp"

namespace propsynth::io {
namespace {

namespace fs = std::filesystem;
using Buffer = std::array<char, 1U << 16U>;
using Archive = std::unique_ptr<archive, decltype(&archive_read_free)>;

/// Only formats that libarchive reads by itself: for others it would start a program.
Archive archive_reader() {
  Archive reader(archive_read_new(), archive_read_free);
  for (const auto support :
       {archive_read_support_filter_gzip, archive_read_support_filter_bzip2, archive_read_support_filter_xz,
        archive_read_support_format_zip, archive_read_support_format_raw}) {
    support(reader.get());
  }
  return reader;
}

std::string_view without_scheme(std::string_view uri) {
  for (const std::string_view prefix : {"file://", "file:"}) {
    if (uri.starts_with(prefix)) uri.remove_prefix(prefix.size());
  }
  return uri;
}

}  // namespace

Source::Source(fs::path file, Listener before_neighbour)
    : file_(std::move(file)), before_neighbour_(std::move(before_neighbour)) {
  const std::string given = file_.string();
  const std::size_t colon = given.find(':');
  if (std::error_code ignored; colon != std::string::npos && !given.starts_with('/') && !given.starts_with('-') &&
                               !given.contains("://") && !exists(file_, ignored)) {
    file_ = given.substr(colon + 1);
    // Git takes a path from the repository's root unless it starts with a dot, which `resolve` would drop.
    revision_ = given.substr(0, colon + 1) + (file_.native().starts_with("./") ? "./" : "");
    file_ = file_.lexically_normal();
  }
  const std::string bytes = revision_.empty() ? read_bytes(file_, limits::file_megabytes) : read_from_git(given);
  if (bytes.empty()) throw InputError(fmt::format("{}: the file is empty", file_.string()));
  digest_ = sha256(bytes);

  const Archive reader = archive_reader();
  const auto checked = [&](auto status) {
    if (status >= ARCHIVE_WARN) return status;
    const char* cause = archive_error_string(reader.get());
    throw InputError(
        fmt::format("{}: cannot unpack the file: {}", file_.string(), cause != nullptr ? cause : "it is damaged"));
  };
  checked(archive_read_open_memory(reader.get(), bytes.data(), bytes.size()));
  std::size_t unpacked = 0;
  Buffer buffer;
  for (archive_entry* entry = nullptr; checked(archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
    is_archive_ = archive_format(reader.get()) != ARCHIVE_FORMAT_RAW;
    const char* name = archive_entry_pathname(entry);
    if (archive_entry_filetype(entry) != AE_IFREG || name == nullptr) continue;
    std::string& member = members_[is_archive_ ? fs::path(name).lexically_normal() : file_];
    while (const la_ssize_t count = archive_read_data(reader.get(), buffer.data(), buffer.size())) {
      checked(count < 0 ? ARCHIVE_FATAL : ARCHIVE_OK);
      member.append(buffer.data(), count);
      unpacked += count;
      if (unpacked > limits::unpacked_bytes) {
        throw InputError(fmt::format("{}: unpacks to more than the limit of {} MB", file_.string(),
                                     limits::unpacked_bytes / limits::megabyte));
      }
    }
  }
}

std::string Source::read(const fs::path& path) const {
  if (const auto member = members_.find(path); member != members_.end()) return member->second;
  if (is_archive_) throw InputError(fmt::format("{}: the archive has no file '{}'", file_.string(), path.string()));
  if (!revision_.empty()) return read_from_git(label(path));
  if (before_neighbour_) before_neighbour_(path);
  if (fs::exists(path) && !fs::is_regular_file(path)) throw InputError(fmt::format("{}: not a file", path.string()));
  neighbours_.push_back(path);
  return read_bytes(path, limits::file_megabytes);
}

std::string Source::label(const fs::path& path) const {
  return revision_ + (is_archive_ ? fmt::format("{}({})", file_.string(), path.string()) : path.string());
}

fs::path Source::resolve(const std::string& reference, const fs::path& from) const {
  const std::string_view local = without_scheme(reference);
  if (const std::size_t colon = local.find(':'); colon < local.find('/')) {
    throw InputError(fmt::format(
        "{}: '{}' is not a local file, and nothing is downloaded; save it beside the model and refer to it by name",
        label(from), reference));
  }
  const std::unique_ptr<char, xmlFreeFunc> plain(xmlURIUnescapeString(std::string(local).c_str(), 0, nullptr), xmlFree);
  return (fs::path(without_scheme(from.native())).parent_path() / (plain ? plain.get() : "")).lexically_normal();
}

}  // namespace propsynth::io
