#pragma once

#include <cmath>

#include "propsynth/smc/claim.hpp"

namespace propsynth::smc {

/// What one sample says of one claim; see `Evaluations`.
struct Reading {
  bool satisfied;
  double robustness;
};

inline Reading read_claim(const Claim& claim, const logic::Signal& signal) {
  const bool satisfied = holds(claim.formula, signal);
  if (claim.detail == Detail::verdict) return {satisfied, NAN};
  return {satisfied, satisfied && claim.detail == Detail::shortfall ? HUGE_VAL : robustness(claim.formula, signal)};
}

/// For a sample whose curves are not there to be read.
inline Reading unread_claim(const Claim& claim, bool satisfied, bool has_failed) {
  if (claim.detail == Detail::verdict) return {satisfied, NAN};
  if (satisfied) return {true, claim.detail == Detail::shortfall ? HUGE_VAL : NAN};
  return {false, has_failed ? -HUGE_VAL : NAN};
}

}  // namespace propsynth::smc
