// Formulas on one trajectory whose observations need not be evenly spaced.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "propsynth/logic/formula.hpp"

namespace propsynth::logic {

/// The observations from `begin` up to but not including `end`.
struct Stretch {
  std::size_t begin = 0;
  std::size_t end = 1;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// Long enough for every window of the formulas that are read on it.
struct Signal {
  std::span<const double> times;  ///< Increasing.
  std::function<std::span<const double>(const std::string& column)> curve;

  /// The observations in a window that opens at observation `k`.
  [[nodiscard]] Stretch within(Window window, std::size_t k) const;
};

std::vector<double> values(const Term& term, const Signal& signal, Stretch stretch);

/// For each observation, by how much the compared values could all be off before the verdict changed: positive where
/// the formula holds and negative where it does not (Fainekos and Pappas, 2009). An exact value that is met, as in
/// `0 <= x <= 0`, sets no limit.
std::vector<double> robustness(const Formula& formula, const Signal& signal, Stretch stretch);

/// The robustness at the first observation, less the conditions on that observation alone if they are met. The
/// population touches its initial band by construction, which would hide how well the rest holds.
double margin(const Formula& formula, const Signal& signal);

}  // namespace propsynth::logic
