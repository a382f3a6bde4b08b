#pragma once

#include <cstdint>

#include "propsynth/model/uniform.hpp"

namespace propsynth::sim {

/// A position in a tree of random numbers (SplitMix64). What is drawn at a key depends on its path and nothing else.
class Key {
 public:
  Key() = default;

  [[nodiscard]] Key operator/(std::uint64_t branch) const {
    return Key(model::scrambled(bits_ + 0x9e3779b97f4a7c15U * (branch + 1)));
  }

  [[nodiscard]] std::uint64_t bits() const { return bits_; }
  /// In [0, 1).
  [[nodiscard]] double uniform() const { return model::to_uniform(bits_); }

 private:
  explicit Key(std::uint64_t bits) : bits_(bits) {}
  std::uint64_t bits_ = 0;
};

}  // namespace propsynth::sim
