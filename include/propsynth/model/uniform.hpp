#pragma once

#include <cstdint>

namespace propsynth::model {

/// Random bits as a number in [0, 1). The standard distributions may differ between libraries, and this cannot.
constexpr double to_uniform(std::uint64_t bits) { return static_cast<double>(bits >> 11U) * 0x1p-53; }

}  // namespace propsynth::model
