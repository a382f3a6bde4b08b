#include "pool.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace propsynth::synth {
namespace {

/// Written so that the compiler vectorises it: compare into bytes, then gather each eight by one multiplication.
Word between(const float* values, float low, float high) {
  static_assert(std::endian::native == std::endian::little);
  std::array<std::uint8_t, block_size> inside;
  for (std::size_t i = 0; i < block_size; ++i) inside[i] = (values[i] >= low) & (values[i] <= high);
  Word word = 0;
  for (std::size_t i = 0; i < block_size; i += 8) {
    Word bytes = 0;
    std::memcpy(&bytes, &inside[i], sizeof bytes);
    word |= (bytes * 0x0102040810204080) >> 56 << i;
  }
  return word;
}

}  // namespace

Pool::Pool(const model::Grid& grid, std::size_t samples, const Profile& profile)
    : grid_(grid),
      profile_(&profile),
      scale_(std::isnormal(profile.size) ? std::ldexp(1.0, -std::ilogb(profile.size)) : 1),
      values_(std::make_unique_for_overwrite<float[]>(samples * grid.points)),
      landmarks_(samples),
      overshoots_(samples),
      lengths_(samples),
      complete_(samples / block_size) {}

void Pool::set(std::size_t sample, Observed observed) {
  lengths_[sample] = features::finite_length(observed.values);
  // A failed sample gets values like its neighbours', so that it does not widen the bounds of their rows.
  if (!complete(sample)) observed = {profile_->typical};
  if (profile_->has_hidden_spikes) {
    observed.reveal();
  } else {
    observed.join_to_nearest();
  }
  const Curve curve = observed.values;
  landmarks_[sample] = Landmarks(curve, *profile_, observed.overshoots);
  overshoots_[sample] = std::move(observed.overshoots);
  float* cell = &values_[row(sample / block_size, 0) * block_size + sample % block_size];
  for (std::size_t k = 0; k < curve.size(); ++k) cell[k * block_size] = static_cast<float>(curve[k] * scale_);
}

void Pool::seal() {
  for (std::size_t sample = 0; sample < samples(); ++sample) {
    complete_[sample / block_size] |= Word{complete(sample)} << sample % block_size;
  }
  bounds_.resize(blocks() * grid_.points);
  for (std::size_t r = 0; r < bounds_.size(); ++r) {
    constexpr std::size_t chains = 4;  // Independent, so that they can share a vector register.
    const float* values = &values_[r * block_size];
    std::array<float, chains> low{values[0], values[1], values[2], values[3]};
    std::array<float, chains> high = low;
    for (std::size_t i = chains; i < block_size; i += chains) {
      for (std::size_t chain = 0; chain < chains; ++chain) {
        low[chain] = std::min(low[chain], values[i + chain]);
        high[chain] = std::max(high[chain], values[i + chain]);
      }
    }
    bounds_[r] = {.low = std::ranges::min(low), .high = std::ranges::max(high)};
  }
}

double Pool::value(std::size_t sample, std::size_t step) const {
  return values_[row(sample / block_size, step) * block_size + sample % block_size] / scale_;
}

std::vector<Interval> Pool::envelope() const {
  std::vector<Interval> all(grid_.points);
  for (std::size_t r = 0; r < bounds_.size(); ++r)
    all[r % grid_.points].add({bounds_[r].low / scale_, bounds_[r].high / scale_});
  for (const std::vector<Overshoot>& overshoots : overshoots_) {
    for (const auto& [step, value, held] : overshoots) all[step].add(value);
  }
  return all;
}

void Pool::rule_out_overshoots(std::size_t block, Interval band, std::span<Word> out) const {
  for (std::size_t i = 0; i < block_size; ++i) {
    for (const auto& [step, value, held] : overshoots_[block * block_size + i]) {
      if (step < out.size() && (value < band.low || value > band.high)) out[step] &= ~(Word{1} << i);
    }
  }
}

void Pool::within(std::size_t block, Interval band, std::span<Word> out) const {
  const auto low = static_cast<float>(band.low * scale_);
  const auto high = static_cast<float>(band.high * scale_);
  for (std::size_t step = 0; step < out.size(); ++step) {
    const Bounds& bounds = bounds_[row(block, step)];
    if (bounds.high < low || bounds.low > high) {
      out[step] = 0;
    } else if (bounds.low >= low && bounds.high <= high) {
      out[step] = ~Word{0};
    } else {
      out[step] = between(&values_[row(block, step) * block_size], low, high);
    }
  }
}

}  // namespace propsynth::synth
