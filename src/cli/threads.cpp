#include "threads.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

namespace propsynth::cli {

std::size_t available_cores() { return tbb::info::default_concurrency(); }

void limit_threads(std::optional<std::size_t> count) {
  static std::optional<tbb::global_control> control;
  if (count && !control) control.emplace(tbb::global_control::max_allowed_parallelism, *count);
}

void start_threads() {
  const std::size_t count = std::min(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism),
                                     static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()));
  // Each task waits for the others, which takes a thread each. TBB does not promise them, hence the deadline.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(10);
  std::atomic<std::size_t> started = 0;
  const auto wait_for_all = [&](std::size_t /*task*/) {
    ++started;
    while (started < count && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  };
  tbb::parallel_for(std::size_t{0}, count, wait_for_all, tbb::simple_partitioner{});
}

}  // namespace propsynth::cli
