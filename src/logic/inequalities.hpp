#pragma once

#include <map>

#include "terms.hpp"

namespace propsynth::logic {

/// One link of a chain of comparisons, as a curve against a level.
struct Inequality {
  const model::Spline& curve;
  Relation relation;
  double level;

  /// By how much a value meets it: positive if it does, and negative if not.
  [[nodiscard]] double clearance(double value) const;
};

/// Reads comparisons on a signal. The formulas must outlive it, since it keeps the curves of their arithmetic.
class Inequalities {
 public:
  explicit Inequalities(const Signal& signal) : terms_(signal) {}

  Inequality link(const Formula& comparison, std::size_t i);
  /// When a comparison holds with `room` to spare. A negative room forgives that much.
  Timeline with_room(const Formula& comparison, Stretch stretch, double room);

 private:
  const model::Spline& difference(const Term& left, const Term& right);

  Terms terms_;
  std::map<const Term*, model::Spline> differences_;
};

/// When a curve has a relation to a level.
Timeline when(const model::Spline& curve, Relation relation, double level, Stretch stretch);

/// Whether a comparison is a band of no width.
bool is_exact(const Formula& comparison);

}  // namespace propsynth::logic
