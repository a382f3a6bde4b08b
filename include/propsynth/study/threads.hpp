#pragma once

#include <cstddef>
#include <functional>
#include <optional>

namespace propsynth::study {

/// Starts no thread.
std::size_t available_cores();

/// Whatever `work` asks of a study runs on at most so many threads. No count leaves all cores in use.
void with_threads(std::optional<std::size_t> count, const std::function<void()>& work);

}  // namespace propsynth::study
