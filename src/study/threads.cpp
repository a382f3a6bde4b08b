#include "propsynth/study/threads.hpp"

#include <tbb/info.h>
#include <tbb/task_arena.h>

namespace propsynth::study {

std::size_t available_cores() { return tbb::info::default_concurrency(); }

void with_threads(std::optional<std::size_t> count, const std::function<void()>& work) {
  if (!count || *count >= available_cores()) return work();
  tbb::task_arena(static_cast<int>(*count)).execute(work);
}

}  // namespace propsynth::study
