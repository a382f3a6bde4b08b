#pragma once

#include <optional>
#include <span>
#include <vector>

#include "propsynth/logic/formula.hpp"
#include "propsynth/model/trajectories.hpp"

namespace propsynth::logic {

/// The most observations of one sample that a grid or a formula may ask for.
inline constexpr std::size_t most_observations = 1'000'001;

/// Times from the start of a sample, both ends included.
struct Stretch {
  double first = 0;
  double last = 0;
};

/// The times that a formula is read at: every instant, or some observations.
class Clock {
 public:
  Clock() = default;
  /// Refers to the times, which increase. A window's ends may be off by a millionth of their mean spacing.
  explicit Clock(std::span<const double> observations);

  [[nodiscard]] bool is_continuous() const { return times_.empty(); }
  [[nodiscard]] std::span<const double> observations() const { return times_; }

  /// The times of a window that opens at `time`, if it has any.
  [[nodiscard]] std::optional<Stretch> within(Window window, double time) const;
  /// Takes in every window that opens in a stretch.
  [[nodiscard]] Stretch around(Window window, Stretch stretch) const;
  /// Whether a window has a time wherever it opens.
  [[nodiscard]] bool always_fills(Window window) const;

  /// The first time from which a window that ends `offset` later takes in `time`.
  [[nodiscard]] double first_reaching(double time, double offset) const;
  /// The first time from which a window that starts `offset` later takes in nothing before `time`.
  [[nodiscard]] double first_past(double time, double offset) const;
  [[nodiscard]] bool is_immediate(double offset) const { return offset <= slip_; }

  /// How many observations come before a time.
  [[nodiscard]] std::size_t count_before(double time) const;

 private:
  [[nodiscard]] double first_from(double time) const;

  std::span<const double> times_;
  double density_ = 0;
  double slip_ = 0;
  double widest_gap_ = 0;
};

/// A window in whole observations, with rounding error forgiven. Empty if `first > last`.
struct Steps {
  std::size_t first = 0;
  std::size_t last = 0;
};

Steps to_steps(Window window, double spacing);

/// Whether some window inside another holds no observation after its start.
bool falls_between_observations(const Formula& formula, double spacing);

/// The points of the grid, more at the same spacing if the formula looks further, and the ends of its outermost
/// windows. Throws InputError if those are over `most_observations`.
std::vector<double> observation_times(const Formula& formula, const model::Grid& grid);

}  // namespace propsynth::logic
