#pragma once

#include <cstdint>

#include "propsynth/model/uniform.hpp"

namespace propsynth::sim {

/// A position in a tree of random numbers (SplitMix64). What is drawn at a key depends on its path and nothing else.
class Key {
 public:
  Key() = default;

  [[nodiscard]] Key operator/(std::uint64_t branch) const {
    std::uint64_t x = bits_ + 0x9e3779b97f4a7c15U * (branch + 1);
    x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
    return Key(x ^ (x >> 31U));
  }

  [[nodiscard]] std::uint64_t bits() const { return bits_; }
  /// In [0, 1).
  [[nodiscard]] double uniform() const { return model::to_uniform(bits_); }

 private:
  explicit Key(std::uint64_t bits) : bits_(bits) {}
  std::uint64_t bits_ = 0;
};

}  // namespace propsynth::sim
