#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "propsynth/cli/run.hpp"

int main(int argc, char** argv) {
  // A file opened later must not take the place of a standard stream that the caller closed. Writing still fails.
  while (fcntl(STDERR_FILENO, F_GETFD) < 0 || fcntl(STDOUT_FILENO, F_GETFD) < 0 || fcntl(STDIN_FILENO, F_GETFD) < 0) {
    if (open("/dev/null", O_RDONLY) < 0) break;
  }
  // A closed pipe or a size limit becomes a failed write, which is reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Output is unbuffered, so nothing is lost by skipping static destructors. LibTorch's are slow, and after an error
  // it may still be loading.
  std::_Exit(propsynth::cli::run({argv + 1, argv + argc}));
}
