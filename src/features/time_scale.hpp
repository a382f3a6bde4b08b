#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "time_course.hpp"

// These find the horizon and the number of points that one curve needs, from its values at the solver's own steps.
namespace propsynth::features {

/// The horizons that would show a curve well.
struct TimeScale {
  /// An earlier kind takes precedence over a later one when a horizon is chosen.
  enum class Kind : std::uint8_t {
    definite,  ///< It settles or oscillates.
    endless,   ///< It was still going when last seen.
    faint,     ///< It barely moves.
    flat,      ///< It has no time scale.
  };
  Kind kind = Kind::flat;
  double shortest = 0;
  double ideal = 0;
  double longest = 0;
  double first_stage = HUGE_VAL;  ///< The ideal horizon but for a later drift or action.
  double first_turn = HUGE_VAL;
  double rest = 0;             ///< When it first comes to rest, if it does.
  bool dies_down = false;      ///< Its swings shrink to nothing by themselves.
  bool shows_periods = false;  ///< Its horizons are for a few periods of an oscillation.
};

/// A model is explored to this time, or for this many steps. Every sample will take about as many steps as its horizon
/// took then, so they also bound the cost of synthesis.
inline constexpr double farthest = 1e10;
inline constexpr std::size_t usual_steps = 4'000;

/// A horizon may usually be this much shorter or longer than the ideal, so that curves can share one.
inline constexpr double shortest_share = 0.8;
inline constexpr double longest_factor = 3;

/// The horizon of a model whose curves suggest none.
inline constexpr double default_horizon = 100;

/// Whether a curve moves after an action, by some share of its range or of its level then. A greater `sensitivity`
/// accepts a smaller move.
bool responds(const TimeCourse& course, double action, double sensitivity);

/// When a curve first moves, after a time, far faster than a plain exponential could.
std::optional<double> sudden_move_after(const TimeCourse& course, double time, double sensitivity);

/// The horizon for a first stage that a longer one squeezes into its first few points, or infinity if there is none.
double squeezed_stage(const TimeCourse& course, std::span<const double> actions, double horizon);

/// The horizons reach past the last action that the curve responds to. A curve is faint if it moves by less than
/// `faint_share` of its size, and flat if by less than `faint_range`.
TimeScale time_scale(Curve times, Curve values, std::span<const double> actions, double faint_share,
                     double faint_range);

/// If no grid up to `horizon` can resolve a spike that makes most of the range, the horizon for that spike alone, and
/// else infinity.
double spike_stage(const TimeCourse& course, double horizon);

/// The least of `point_counts` whose grid up to `horizon` cannot step over the highest peak or the deepest trough.
std::size_t points_needed(Curve times, Curve values, double horizon);

}  // namespace propsynth::features
