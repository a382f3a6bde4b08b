#include "threads.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>

namespace propsynth::cli {

std::size_t available_cores() { return tbb::info::default_concurrency(); }

void limit_threads(std::optional<std::size_t> count) {
  static std::optional<tbb::global_control> control;
  if (count && !control) control.emplace(tbb::global_control::max_allowed_parallelism, *count);
}

}  // namespace propsynth::cli
