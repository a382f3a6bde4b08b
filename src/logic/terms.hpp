#pragma once

#include <map>

#include "propsynth/logic/signal.hpp"

namespace propsynth::logic {

/// Reads terms on a signal. They must outlive it, since it keeps what it has computed of each.
class Terms {
 public:
  explicit Terms(const Signal& signal) : signal_(signal) {}

  [[nodiscard]] const Clock& clock() const { return signal_.clock; }
  double value(const Term& term, double time = 0);
  const model::Spline& curve(const Term& term);

 private:
  model::Spline make_curve(const Term& term);
  double measured(const Term& term);

  const Signal& signal_;
  std::map<const Term*, model::Spline> curves_;
  std::map<const Term*, double> measurements_;
};

}  // namespace propsynth::logic
