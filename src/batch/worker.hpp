#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>

#include "propsynth/batch/batch.hpp"

namespace propsynth::batch {

/// A child process that answers one input after another. It is started when needed, and again if it dies.
class Worker {
 public:
  Worker(std::span<const Input> inputs, const Options& options, std::size_t threads)
      : inputs_(inputs), options_(&options), threads_(threads) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  void assign(std::size_t input);
  /// The input that it is working on.
  [[nodiscard]] std::optional<std::size_t> task() const { return task_; }
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - assigned_).count(); }
  /// To wait on. Negative if it has no task.
  [[nodiscard]] int descriptor() const { return task_ ? socket_ : -1; }

  /// Never waits. Gives the answer once the worker has sent it, died or run out of time.
  std::optional<Answer> collect();

 private:
  using Clock = std::chrono::steady_clock;

  void start();
  [[noreturn]] void serve() const;
  /// Reads the whole lines that have come: one for each other file, and last the answer.
  std::optional<Answer> take_messages();
  /// Returns its status, as `waitpid` gives it.
  int stop();

  std::span<const Input> inputs_;
  const Options* options_;
  std::size_t threads_;
  pid_t process_ = 0;
  int socket_ = -1;
  std::optional<std::size_t> task_;
  Clock::time_point assigned_;
  std::string received_;
  std::map<std::string, std::string> other_files_;  ///< That the task has reported so far.
};

}  // namespace propsynth::batch
