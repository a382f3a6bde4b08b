#pragma once

#include <cstddef>
#include <optional>

namespace propsynth::cli {

/// Starts no thread.
std::size_t available_cores();

/// Holds for the rest of the process. No count leaves all cores in use.
void limit_threads(std::optional<std::size_t> count);

}  // namespace propsynth::cli
