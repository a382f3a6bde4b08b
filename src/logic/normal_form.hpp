// A formula bound to columns, with its negations pushed down to the comparisons.
#pragma once

#include <cstdint>
#include <span>

#include "bound_term.hpp"
#include "propsynth/logic/formula.hpp"

namespace propsynth::logic {

struct Normal {
  enum class Kind : std::uint8_t { comparison, junction, temporal };

  Kind kind = Kind::junction;
  /// A comparison that is not negated, a disjunction, or an `F` or `U`. Otherwise the dual of that.
  bool is_existential = true;
  bool is_instant = true;  ///< It has no temporal operator.
  const Formula* source = nullptr;
  std::vector<BoundTerm> terms;
  std::vector<Normal> operands;  ///< A temporal operator's goal comes last.

  /// Only if it `is_instant`.
  [[nodiscard]] bool holds(std::span<const double> values) const;
};

/// Refers to the formula.
Normal normal_form(const Formula& formula, std::span<const std::string> columns, bool negated = false);

}  // namespace propsynth::logic
