#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "propsynth/logic/formula.hpp"
#include "propsynth/model/trajectories.hpp"

namespace propsynth::logic {

/// The most observations of one sample that a grid or a formula may ask for.
inline constexpr std::size_t most_observations = 1'000'001;

/// A window in whole observations, with rounding error forgiven. Empty if `first > last`.
struct Steps {
  std::size_t first = 0;
  std::size_t last = 0;
};

Steps to_steps(Window window, double spacing);

/// Whether some window holds no observation after its start, so that it says nothing of what it seems to.
bool falls_between_observations(const Formula& formula, double spacing);

/// How many observations a formula reads, from time 0. Throws InputError if that is over `most_observations`.
std::size_t observations_needed(const Formula& formula, double spacing);

/// Decides a formula on evenly spaced observations, 64 of them to a machine word. Safe on several threads at once.
class Monitor {
 public:
  /// `columns` names the columns of the batches to come, which have `observations` points or more, and at least
  /// `observations_needed`.
  Monitor(const Formula& formula, double spacing, std::span<const std::string> columns, std::size_t observations);

  /// For each sample, 1 if it satisfies the formula and 0 if not. A sample that fails before the last of `observations`
  /// satisfies nothing. Allocates once a batch, never for a sample.
  [[nodiscard]] std::vector<std::uint8_t> outcomes(const model::Trajectories& batch) const;

 private:
  struct Program;
  std::shared_ptr<const Program> program_;
};

}  // namespace propsynth::logic
