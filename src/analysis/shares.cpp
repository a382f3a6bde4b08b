#include "shares.hpp"

#include <fmt/format.h>

#include <cmath>

#include "propsynth/error.hpp"
#include "propsynth/logic/print.hpp"

namespace propsynth::analysis {
namespace {

using logic::Formula;

/// As many as synthesis usually counts shares on.
constexpr std::uint64_t usual_samples = 1024;
/// In standard errors. An unchanged model is this far off once in 16,000 checks.
constexpr double significant = 4;

template <class Tree>
Tree* find_outcomes(Tree& formula, std::size_t count) {
  if (formula.kind == Formula::Kind::disjunction && formula.operands.size() == count) return &formula;
  for (Tree& operand : formula.operands) {
    if (Tree* found = find_outcomes(operand, count)) return found;
  }
  return nullptr;
}

std::string words(const Formula& outcome) {
  const auto band = outcome.kind == Formula::Kind::always ? as_band(outcome.operands[0]) : std::nullopt;
  return band ? fmt::format("{} ends at {} to {}", band->column, band->low, band->high) : print(outcome) + " holds";
}

}  // namespace

std::vector<smc::Claim> outcome_claims(const properties::Property& property, const smc::Claim& claim) {
  const std::size_t count = property.shares.size();
  std::vector<smc::Claim> claims;
  for (std::size_t i = 0; i < count; ++i) {
    Formula formula = claim.formula;
    Formula* outcomes = find_outcomes(formula, count);
    if (outcomes == nullptr) {
      throw InputError(fmt::format(R"({0}: it has {1} shares, but its formula has no {1} outcomes joined by "|")",
                                   property.id, count));
    }
    *outcomes = Formula(outcomes->operands[i]);
    claims.push_back(
        {std::move(formula), claim.horizon, {.fixed_samples = claim.test.fixed_samples.value_or(usual_samples)}});
  }
  return claims;
}

/// The two-sample test of proportions, since the stored share was itself counted on samples.
std::string changed_share(const properties::Property& property, const Formula& formula,
                          std::span<const smc::Evidence> outcomes) {
  const auto before = static_cast<double>(property.share_samples.value_or(usual_samples));
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const auto now = static_cast<double>(outcomes[i].samples);
    const double found = static_cast<double>(outcomes[i].satisfied) / now;
    const double stated = property.shares[i];
    const double pooled = (stated * before + found * now) / (before + now);
    if (std::abs(found - stated) <= significant * std::sqrt(pooled * (1 - pooled) * (1 / before + 1 / now))) continue;
    return fmt::format("{} in {:.0f}% of {} samples, expected {:.0f}%",
                       words(find_outcomes(formula, outcomes.size())->operands[i]), 100 * found, now, 100 * stated);
  }
  return "";
}

}  // namespace propsynth::analysis
