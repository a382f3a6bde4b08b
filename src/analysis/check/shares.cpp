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
/// A quarter of the samples are counted first, and the rest only for a share that is this far off on those.
constexpr double suspect = 1.5;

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

/// A claim's formula with only one of its outcomes, and how often that has held.
struct StatedShare {
  Result* result;
  double stated;
  std::string words;
  smc::Claim claim;
  double samples = 0;
  double satisfied = 0;

  /// The two-sample test of proportions, since the stated share was itself counted on samples.
  [[nodiscard]] bool is_off_by(double errors) const {
    const auto before = static_cast<double>(result->property.share_samples.value_or(usual_samples));
    const double pooled = (stated * before + satisfied) / (before + samples);
    return std::abs(satisfied / samples - stated) >
           errors * std::sqrt(pooled * (1 - pooled) * (1 / before + 1 / samples));
  }
};

void add_outcomes(const smc::Claim& claim, Result& result, std::vector<StatedShare>& all) {
  const std::vector<double>& shares = result.property.shares;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    Formula formula = claim.formula;
    Formula* outcomes = find_outcomes(formula, shares.size());
    if (outcomes == nullptr) {
      throw InputError(fmt::format(R"({0}: it has {1} shares, but its formula has no {1} outcomes joined by "|")",
                                   result.id, shares.size()));
    }
    *outcomes = Formula(outcomes->operands[i]);
    std::string text = words(*outcomes);
    if (result.holds())
      all.push_back({&result, shares[i], std::move(text), {std::move(formula), claim.horizon, {}, claim.is_fitted}});
  }
}

void count(const sim::Engine& engine, const sim::Arms& arms, std::span<StatedShare> outcomes, std::uint64_t first,
           std::uint64_t samples) {
  std::vector<smc::Claim> claims;
  for (const StatedShare& outcome : outcomes) claims.emplace_back(outcome.claim).test.fixed_samples = samples;
  const smc::TestResults findings =
      smc::test_claims(engine, sim::Purpose::check, first, claims, {}, sim::Accuracy::usual, arms);
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    outcomes[i].samples += static_cast<double>(findings.evidence[i].samples);
    outcomes[i].satisfied += static_cast<double>(findings.evidence[i].satisfied);
  }
}

}  // namespace

void check_shares(const sim::Engine& engine, const sim::Arms& arms, std::span<const smc::Claim> claims,
                  std::span<Result* const> results, std::uint64_t first) {
  std::vector<StatedShare> outcomes;
  for (std::size_t i = 0; i < claims.size(); ++i) add_outcomes(claims[i], *results[i], outcomes);
  if (outcomes.empty()) return;
  const std::optional<std::uint64_t> fixed = claims[0].test.fixed_samples;
  count(engine, arms, outcomes, first, fixed.value_or(usual_samples / 4));
  std::erase_if(outcomes, [](const StatedShare& outcome) { return !outcome.is_off_by(suspect); });
  if (!fixed) count(engine, arms, outcomes, first + usual_samples / 4, usual_samples - usual_samples / 4);
  for (const StatedShare& outcome : outcomes) {
    if (!outcome.result->holds() || !outcome.is_off_by(significant)) continue;
    outcome.result->evidence.verdict = smc::Verdict::violated;
    outcome.result->message =
        fmt::format("{} in {:.0f}% of {} samples, expected {:.0f}%", outcome.words,
                    100 * outcome.satisfied / outcome.samples, outcome.samples, 100 * outcome.stated);
  }
}

}  // namespace propsynth::analysis
