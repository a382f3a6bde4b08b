#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "propsynth/model/trajectories.hpp"
#include "synth/features.hpp"

namespace propsynth::synth {

/// One bit for each of the samples of a block.
using Word = std::uint64_t;
inline constexpr std::size_t block_size = 64;

/// The fixed samples of one species that candidates are tried on. The values of a block of samples at one time lie
/// side by side, as floats: half the memory, and a slip in the last digit cannot outlive certification.
class Pool {
 public:
  /// `samples` is a multiple of `block_size`.
  Pool(const model::Grid& grid, std::size_t samples, const Profile& profile);

  /// Once for each sample. Safe on several threads for different samples.
  void set(std::size_t sample, Observed observed);
  /// After the last `set`, and before anything below.
  void seal();

  [[nodiscard]] const model::Grid& grid() const { return grid_; }
  [[nodiscard]] const Profile& profile() const { return *profile_; }
  [[nodiscard]] std::size_t samples() const { return landmarks_.size(); }
  [[nodiscard]] std::size_t blocks() const { return samples() / block_size; }

  /// For each sample, how many of its observations come before a failure or a value that is not finite.
  [[nodiscard]] const std::vector<std::size_t>& lengths() const { return lengths_; }
  [[nodiscard]] bool complete(std::size_t sample) const { return lengths_[sample] == grid_.points; }
  /// The complete samples of a block. What the functions below say of the others means nothing.
  [[nodiscard]] Word complete_in(std::size_t block) const { return complete_[block]; }

  [[nodiscard]] const Landmarks& landmarks(std::size_t sample) const { return landmarks_[sample]; }
  [[nodiscard]] double value(std::size_t sample, std::size_t step) const;
  [[nodiscard]] std::span<const Overshoot> overshoots(std::size_t sample) const { return overshoots_[sample]; }
  /// By step: of all samples, with their overshoots.
  [[nodiscard]] std::vector<Interval> envelope() const;
  /// For each step from 0, the samples of a block with `low <= value <= high`.
  void within(std::size_t block, Interval band, std::span<Word> out) const;
  /// Takes a sample out at each step where its overshoot leaves the band.
  void rule_out_overshoots(std::size_t block, Interval band, std::span<Word> out) const;

 private:
  struct Bounds {
    float low;
    float high;
  };
  [[nodiscard]] std::size_t row(std::size_t block, std::size_t step) const { return block * grid_.points + step; }

  model::Grid grid_;
  const Profile* profile_;
  double scale_;  ///< A power of two that brings the values into a float's range.
  std::unique_ptr<float[]> values_;
  std::vector<Bounds> bounds_;  ///< Of each row. Most rows lie wholly inside or outside a band.
  std::vector<Landmarks> landmarks_;
  std::vector<std::vector<Overshoot>> overshoots_;
  std::vector<std::size_t> lengths_;
  std::vector<Word> complete_;
};

}  // namespace propsynth::synth
