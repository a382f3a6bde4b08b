#include "git.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/algorithm/string.hpp>

#include <cstring>
#include <vector>

#include "limits.hpp"
#include "propsynth/error.hpp"
#include "propsynth/io/files.hpp"

namespace propsynth::io {
namespace {

/// A file in memory, which unlike a pipe needs no reader while it is written.
class Capture {
 public:
  Capture() = default;
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() { close(descriptor_); }

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] std::string text() const {
    return read_bytes(fmt::format("/proc/self/fd/{}", descriptor_), limits::file_megabytes);
  }

 private:
  int descriptor_ = memfd_create("git", MFD_CLOEXEC);
};

}  // namespace

std::string read_from_git(const std::string& object) {
  // No protocol is allowed, since a partial clone would fetch a missing file.
  std::vector<std::string> words{"env", "GIT_ALLOW_PROTOCOL=", "git", "cat-file", "blob", object};
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  const Capture output;
  const Capture errors;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = -1;
  if (error == 0) waitpid(child, &status, 0);
  if (status == 0) return output.text();

  const std::string cause = error != 0 ? std::strerror(error) : boost::trim_copy(errors.text());
  throw InputError(
      fmt::format("{}: there is no such file, and git cannot find it as REVISION:PATH, where a path counts from the "
                  "root of the repository unless it starts with ./ ({})",
                  object, boost::replace_all_copy(cause, "\n", " ")));
}

}  // namespace propsynth::io
