#include "propsynth/io/output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <random>

#include "propsynth/error.hpp"
#include "propsynth/io/files.hpp"

namespace propsynth::io {
namespace {

namespace fs = std::filesystem;

/// More than any command has outputs.
std::array<std::atomic<const char*>, 8> unfinished_files{};

void remove_and_end(int signal) {
  for (const char* file : unfinished_files) {
    if (file != nullptr) unlink(file);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void replace_unfinished(const char* old, const char* replacement) {
  for (std::atomic<const char*>& file : unfinished_files) {
    if (const char* expected = old; file.compare_exchange_strong(expected, replacement)) return;
  }
}

void remove_on_signal(const fs::path& file) {
  replace_unfinished(nullptr, file.c_str());
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, remove_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

/// As /dev/stdout and /dev/fd/N lead to. What is behind it belongs to the caller, and must not be replaced.
bool names_descriptor(const fs::path& link) {
  std::error_code ignored;
  return fs::is_symlink(link) && fs::equivalent(link.parent_path(), "/proc/self/fd", ignored);
}

void require_apart(const fs::path& output, const fs::path& input) {
  if (std::error_code ignored; fs::equivalent(output, input, ignored))
    throw InputError(fmt::format("{}: the output would overwrite an input", output.string()));
}

/// Follows links, also to a file that does not exist yet. The caller has ruled out a loop.
fs::path follow_links(fs::path path) {
  while (fs::is_symlink(path) && !names_descriptor(path)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

}  // namespace

Output::Output(const OptionalPath& path) {
  if (!path || *path == "-") {
    descriptor_ = dup(STDOUT_FILENO);
  } else {
    name_ = path->string();
    open(*path);
  }
  if (descriptor_ < 0) fail(errno);
}

Output::~Output() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
  replace_unfinished(temporary_.c_str(), nullptr);
}

void Output::open(const fs::path& path) {
  struct stat existing {};
  const bool exists = stat(path.c_str(), &existing) == 0;
  if (!exists && errno != ENOENT) fail(errno);
  target_ = follow_links(path);
  if (names_descriptor(target_)) {
    descriptor_ = dup(std::stoi(target_.filename()));
  } else if (exists && !S_ISREG(existing.st_mode)) {
    descriptor_ = ::open(path.c_str(), O_WRONLY);
  } else {
    if (exists && access(path.c_str(), W_OK) != 0) fail(errno);
    open_temporary();
    if (exists) fchmod(descriptor_, existing.st_mode & ACCESSPERMS);
  }
}

void Output::open_temporary() {
  const fs::path file = target_.parent_path() / fmt::format(".propsynth-{:08x}.tmp", std::random_device{}());
  descriptor_ = ::open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL, DEFFILEMODE);
  if (descriptor_ < 0) fail(errno);
  temporary_ = file;
  remove_on_signal(temporary_);
}

void Output::write(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor_, text.data(), text.size());
    if (written < 0 && errno != EINTR) fail(errno);
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
}

void Output::commit() {
  if (temporary_.empty()) return;
  if (fsync(descriptor_) != 0) fail(errno);
  if (expected_ && digest_of(target_) != *expected_) {
    throw InputError(
        fmt::format("{}: the file was changed while this command ran, so it is left as it is; run it again", name_));
  }
  if (rename(temporary_.c_str(), target_.c_str()) != 0) fail(errno);
  replace_unfinished(temporary_.c_str(), nullptr);
  temporary_.clear();
}

void Output::fail(int error) const {
  throw InputError(fmt::format("{}: cannot write: {}", name_, std::strerror(error)));
}

Output& Outputs::add(const std::filesystem::path& file) {
  std::error_code ignored;
  const bool is_plain_file = file == "-" || !exists(file, ignored) || is_regular_file(file, ignored);
  if (is_plain_file && !taken_.insert(weakly_canonical(absolute(file), ignored)).second)
    throw InputError((file == "-" ? "standard output" : file.string()) + ": two outputs would go there");
  for (const Output::OptionalPath& input : inputs_) {
    if (input && file != "-") require_apart(file, *input);
  }
  return outputs_.emplace_back(file);
}

void Outputs::watch(const fs::path& input) { watched_[input] = digest_of(input); }

Output& Outputs::rewrite(const fs::path& input) {
  // It is committed first, so that a refusal leaves the other files alone too.
  Output& output = outputs_.emplace_front(input);
  output.expect(watched_.at(input));
  return output;
}

void Outputs::spare(std::span<const fs::path> inputs) const {
  for (const fs::path& input : inputs) {
    for (const fs::path& file : taken_) require_apart(file, input);
  }
}

void Outputs::commit() {
  for (Output& output : outputs_) output.commit();
}

void replace_file(const fs::path& file, std::string_view text) {
  Output output(file);
  output.write(text);
  output.commit();
}

}  // namespace propsynth::io
