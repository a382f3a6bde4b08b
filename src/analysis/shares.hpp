// The shares of samples that a property states for its outcomes are claims too.
#pragma once

#include "propsynth/analysis/check.hpp"

namespace propsynth::analysis {

/// For each share of a property, the claim with only that outcome of its disjunction, on enough samples to compare.
/// Throws InputError if the formula does not have that many outcomes.
std::vector<smc::Claim> outcome_claims(const properties::Property& property, const smc::Claim& claim);

/// Says which share has changed by more than chance explains, or gives nothing.
std::string changed_share(const properties::Property& property, const logic::Formula& formula,
                          std::span<const smc::Evidence> outcomes);

}  // namespace propsynth::analysis
