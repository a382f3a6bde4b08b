// The meaning of the measurements. Formulas, tables, scans and comparisons of revisions all take them here.
#pragma once

#include "propsynth/logic/clock.hpp"
#include "propsynth/logic/measure.hpp"
#include "propsynth/model/spline.hpp"

namespace propsynth::logic {

/// Measures one curve over one window. Observations are joined by straight lines. What does not exist is NaN.
class Measurer {
 public:
  /// `turns(x)` counts the reversals by more than this share of the range.
  static constexpr double usual_turn = 0.15;

  /// Refers to the curve.
  Measurer(const model::Spline& curve, const Clock& clock, Window window);
  Measurer(const Measurer&) = delete;
  Measurer& operator=(const Measurer&) = delete;

  /// Any but `at`.
  double take(Measure measure);
  [[nodiscard]] double at(double time) const;
  double turns(double share);
  /// All that are `tabulated`, and `last_peak`.
  Figures figures();

 private:
  const model::Extremes& extremes();
  [[nodiscard]] double integral() const;
  [[nodiscard]] double first_at(double level, bool is_rising, double from) const;
  double time_of_extreme(bool is_highest);
  double time_to_cover(double share);
  double half_life();

  struct Oscillation {
    double period = NAN;
    double amplitude = NAN;
    double last_peak = NAN;
  };
  const Oscillation& oscillation();

  model::Spline joined_;
  const model::Spline* curve_;
  Window window_;
  std::optional<Stretch> observed_;  ///< The part of the window from its first observation to its last.
  std::optional<model::Extremes> extremes_;
  std::optional<Oscillation> oscillation_;
};

/// Why a curve with values throughout can lack a measurement, as in "x does not ...".
std::string_view why_missing(Measure measure);

}  // namespace propsynth::logic
