// A tolerance that suits a curve's size cannot tell whether the curve is above a level that is far smaller.
#pragma once

#include <cmath>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "sim/ode/simulator.hpp"

namespace propsynth::sim {

/// By horizon, the columns that are observed to it. Each has the finest level that it is compared with, or infinity.
/// A level of 0 asks for its digits however far it falls.
using RequiredLevels = std::map<double, std::map<std::string, double>>;

/// A level below this share of its column's size needs tolerances of its own.
constexpr double fine_share = 1e-4;
/// The error allowed near such a level, as a fraction of it.
constexpr double level_error = 1e-4;

/// Limits the steps, so that a run that chases rounding noise soon ends. `coarse` is from a run without the levels.
SolverSettings with_short_step_limit(SolverSettings settings, const SolverStats& coarse);

/// The accuracy that the levels require of the states that their columns depend on.
class Levels {
 public:
  Levels() = default;
  /// Takes a run with a view for each horizon, and the peaks of its states. Levels above `share` of their column's size
  /// are ignored.
  Levels(const CompiledModel& compiled, const RequiredLevels& watched, const Batch& run, std::span<const double> peaks,
         double share);

  /// Lowers absolute tolerances to `accuracy` times the size that each state has when a column is at its level.
  void tighten(std::vector<double>& atol, double accuracy) const;
  /// After this, `tighten` changes nothing.
  void give_up() { sizes_.clear(); }
  /// A column that is a difference is small while its terms are not, so only a relative tolerance can resolve it.
  [[nodiscard]] double rtol() const { return rtol_; }
  /// The watched columns, with each level of 0 replaced by one that suits how far the column fell.
  [[nodiscard]] const RequiredLevels& wanted() const { return wanted_; }
  /// The columns, each with the finest level that such tolerances serve.
  [[nodiscard]] const RequiredLevels& served() const { return served_; }

 private:
  void add(const CompiledModel& compiled, const std::string& column, double level, double size,
           std::span<const double> peaks);

  std::map<std::size_t, double> sizes_;  ///< By state.
  double rtol_ = HUGE_VAL;
  RequiredLevels wanted_;
  RequiredLevels served_;
};

}  // namespace propsynth::sim
