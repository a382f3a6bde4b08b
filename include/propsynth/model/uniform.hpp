#pragma once

#include <cstdint>

namespace propsynth::model {

/// Random bits as a number in [0, 1). The standard distributions may differ between libraries, and this cannot.
constexpr double to_uniform(std::uint64_t bits) { return static_cast<double>(bits >> 11U) * 0x1p-53; }

/// The output function of SplitMix64. Draws and stored digests depend on it, so it may never change.
constexpr std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

}  // namespace propsynth::model
