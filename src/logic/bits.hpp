#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>

// Truth values at consecutive observations, one to a bit from the lowest. Bits past the last one wanted are arbitrary.
namespace propsynth::logic::bits {

using Word = std::uint64_t;
using Row = std::span<Word>;
inline constexpr std::size_t word_size = 64;

constexpr std::size_t words_for(std::size_t count) { return (count + word_size - 1) / word_size; }

/// The word that starts `shift` bits after word `i` does.
inline Word ahead(Row row, std::size_t i, std::size_t shift) {
  const std::size_t at = i + shift / word_size;
  const std::size_t bit = shift % word_size;
  const Word low = at < row.size() ? row[at] >> bit : 0;
  const Word high = bit != 0 && at + 1 < row.size() ? row[at + 1] << (word_size - bit) : 0;
  return low | high;
}

inline void flip(Row row) {
  for (Word& word : row) word = ~word;
}

/// Bit k becomes whether any of bits k to k + `steps` is set. The span covered doubles in each round.
inline void any_within(Row row, std::size_t steps) {
  for (std::size_t covered = 1; covered <= steps; covered *= 2) {
    const std::size_t shift = std::min(covered, steps + 1 - covered);
    for (std::size_t i = 0; i < row.size(); ++i) row[i] |= ahead(row, i, shift);
  }
}

inline void all_within(Row row, std::size_t steps) {
  flip(row);
  any_within(row, steps);
  flip(row);
}

/// Bit k of `goal` becomes whether some goal j in k to k + `steps` has `hold` set at k to j - 1. Overwrites `hold`.
inline void until_within(Row hold, Row goal, std::size_t steps) {
  // A round reaches `shift` further, through a `hold` that spans exactly `shift`. Taking each power of two once or
  // twice adds up to `steps` and leaves no gap.
  std::size_t remaining = steps;
  for (std::size_t shift = 1; remaining > 0; shift *= 2) {
    for (std::size_t rounds = remaining % 2 == 1 ? 1 : 2; rounds > 0; --rounds, --remaining) {
      for (std::size_t i = 0; i < goal.size(); ++i) goal[i] |= hold[i] & ahead(goal, i, shift);
    }
    for (std::size_t i = 0; i < hold.size(); ++i) hold[i] &= ahead(hold, i, shift);
    remaining /= 2;
  }
}

/// Sets bit k to whether `low <= values[k] <= high`. Monitors spend their time here, so it takes two values at once.
inline void mark_band(const double* values, std::size_t count, double low, double high, Row row) {
  using Pair = double __attribute__((vector_size(16)));
  using Marks = Word __attribute__((vector_size(16)));
  for (std::size_t start = 0; start < count; start += word_size) {
    const std::size_t end = std::min(count, start + word_size);
    Marks marks{0, 0};
    Marks places{1, 2};
    std::size_t k = start;
    for (; k + 2 <= end; k += 2, places <<= 2) {
      Pair pair;
      std::memcpy(&pair, values + k, sizeof pair);
      marks |= (places & reinterpret_cast<Marks>(low <= pair)) & reinterpret_cast<Marks>(pair <= high);
    }
    const bool odd_one = k < end && low <= values[k] && values[k] <= high;
    row[start / word_size] = marks[0] | marks[1] | (odd_one ? places[0] : 0);
  }
}

}  // namespace propsynth::logic::bits
