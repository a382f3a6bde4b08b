#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace propsynth::properties {

enum class Verdict : std::uint8_t { holds, violated, undecided };

constexpr std::string_view name(Verdict verdict) {
  return verdict == Verdict::holds ? "holds" : verdict == Verdict::violated ? "violated" : "undecided";
}

/// What a statistical test saw, and what it concluded.
struct Evidence {
  Verdict verdict = Verdict::undecided;
  std::uint64_t samples = 0;
  std::uint64_t satisfied = 0;
  double log10_bayes_factor = 0;
  std::optional<double> p_value;  ///< Of a test on a fixed sample.
  bool operator==(const Evidence&) const = default;
};

}  // namespace propsynth::properties
