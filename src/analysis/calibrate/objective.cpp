#include "objective.hpp"

#include <algorithm>
#include <cmath>

namespace propsynth::analysis {
namespace {

using logic::Formula;

/// A shortfall counts in proportion up to this share of the scale, and beyond it only by its logarithm.
constexpr double knee = 0.05;
constexpr double worst_shortfall = 1e4;

/// Whether it has an `U`, or a window within a window.
bool is_timing(const Formula& formula) {
  const auto looks_ahead = [](const Formula& operand) { return reach(operand) > 0; };
  if (formula.kind == Formula::Kind::until) return true;
  return formula.window.to > 0 ? std::ranges::any_of(formula.operands, looks_ahead)
                               : std::ranges::any_of(formula.operands, is_timing);
}

/// The largest level that a formula states.
double scale_of(const Formula& formula) {
  double scale = 0;
  for (const logic::Term& term : formula.terms) scale = std::max(scale, std::abs(term.number));
  for (const Formula& operand : formula.operands) scale = std::max(scale, scale_of(operand));
  return scale;
}

/// For a formula that states no level: that of its measurements if it compares only those, and else of its curves.
smc::Measurement size_of(const smc::Claim& claim) {
  const Formula& formula = claim.formula;
  logic::Term size = logic::number(std::numeric_limits<double>::min());
  const auto add = [&](logic::Term term) {
    size = combined(
        std::move(size), '+',
        {.kind = logic::Term::Kind::function, .operands = {std::move(term)}, .function = logic::Function::abs});
  };
  if (!formula.terms.empty() && std::ranges::all_of(formula.terms, logic::is_constant)) {
    std::ranges::for_each(formula.terms, add);
  } else {
    for (const std::string& column : columns(formula)) {
      for (const logic::Measure extreme : {logic::Measure::max, logic::Measure::min})
        add(measurement(extreme, logic::quantity(column), {0, extent(formula)}));
    }
  }
  return {std::move(size), claim.horizon, false};
}

}  // namespace

RobustnessObjective::RobustnessObjective(const sim::Arms& arms, std::span<const Result> results,
                                         std::span<const model::Unknown> unknowns)
    : unknowns_(unknowns) {
  for (const auto& [condition, engine] : arms) {
    std::vector<Scale> scales;
    smc::Query formulas{.accuracy = sim::Accuracy::search, .arms = arms};
    smc::Query conjuncts = formulas;
    for (const Result& result : results) {
      if (result.property.condition != condition) continue;
      const Formula& formula = result.formula;
      smc::Claim claim{.formula = formula, .horizon = result.horizon, .is_fitted = is_generated(result.property)};
      formulas.claims.push_back(claim);
      const double level = scale_of(formula);
      // The robustness of a timing says little once it holds, and is costly to find.
      claim.detail = is_timing(formula) || level == 0 ? smc::Detail::shortfall : smc::Detail::robustness;
      const std::span<const Formula> parts =
          formula.kind == Formula::Kind::conjunction ? std::span(formula.operands) : std::span(&formula, 1);
      for (const Formula& conjunct : parts) {
        claim.formula = conjunct;
        conjuncts.claims.push_back(claim);
        scales.push_back({level, conjuncts.measurements.size(), claim.detail == smc::Detail::robustness});
        if (level == 0) conjuncts.measurements.push_back(size_of(claim));
      }
    }
    if (scales.empty()) continue;
    conjuncts_ += std::ssize(scales);
    arms_.push_back({std::move(scales), std::make_unique<smc::Evaluator>(*engine, conjuncts),
                     std::make_unique<smc::Evaluator>(*engine, formulas)});
  }
}

smc::Evaluations RobustnessObjective::evaluate(const smc::Evaluator& evaluator, const Eigen::MatrixXd& candidates,
                                               std::size_t samples) const {
  std::vector<double> rows;
  for (const double share : candidates.reshaped()) rows.push_back(unknowns_[rows.size() % unknowns_.size()].at(share));
  const std::size_t each = std::max<std::size_t>(samples, 1);
  return evaluator.evaluate(
      {samples == 0 ? sim::Purpose::nominal : sim::Purpose::fit, 0, each * candidates.cols(), rows, each});
}

Eigen::MatrixXd RobustnessObjective::residuals(const Eigen::MatrixXd& candidates, std::size_t samples,
                                               double pad) const {
  const auto each = static_cast<Eigen::Index>(std::max<std::size_t>(samples, 1));
  Eigen::MatrixXd result(conjuncts_ * each, candidates.cols());
  Eigen::Index first_row = 0;
  for (const Arm& arm : arms_) {
    const smc::Evaluations found = evaluate(*arm.conjuncts, candidates, samples);
    for (std::size_t conjunct = 0; conjunct < arm.scales.size(); ++conjunct, first_row += each) {
      const auto [level, measurement, is_padded] = arm.scales[conjunct];
      for (Eigen::Index run = 0; run < each * candidates.cols(); ++run) {
        const double robustness = found.robustness[run][conjunct];
        const double scale = level > 0 ? level : found.measurements[run][measurement];
        const double shortfall = robustness == HUGE_VAL ? 0 : (is_padded ? pad : 0) - robustness / scale;
        result(first_row + run % each, run / each) = std::asinh(
            std::isnan(shortfall) ? worst_shortfall / knee : std::clamp(shortfall, 0.0, worst_shortfall) / knee);
      }
    }
  }
  return result / std::sqrt(static_cast<double>(each));
}

double RobustnessObjective::least_share(const Eigen::VectorXd& candidate, std::size_t samples) const {
  std::size_t least = samples;
  for (const Arm& arm : arms_) {
    const smc::Evaluations found = evaluate(*arm.formulas, candidate, samples);
    for (std::size_t formula = 0; formula < found.satisfied[0].size(); ++formula) {
      std::size_t satisfied = 0;
      for (std::size_t sample = 0; sample < samples; ++sample) satisfied += found.satisfied[sample][formula];
      least = std::min(least, satisfied);
    }
  }
  return static_cast<double>(least) / static_cast<double>(samples);
}

bool RobustnessObjective::can_sample(const Eigen::VectorXd& candidate) const {
  return std::ranges::all_of(arms_,
                             [&](const Arm& arm) { return evaluate(*arm.formulas, candidate, 1).counts.failed == 0; });
}

}  // namespace propsynth::analysis
