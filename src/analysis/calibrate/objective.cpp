#include "objective.hpp"

#include <algorithm>
#include <cmath>

#include "propsynth/logic/parse.hpp"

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

double largest_value(const Formula& formula, const logic::Signal& signal) {
  double largest = std::numeric_limits<double>::min();
  for (const std::string& column : columns(formula))
    largest = std::max(largest, signal.curve(column).bounds().magnitude());
  return largest;
}

}  // namespace

RobustnessObjective::RobustnessObjective(const sim::Arms& arms, std::span<const Result> results,
                                         std::span<const model::Unknown> unknowns)
    : unknowns_(unknowns) {
  for (const auto& [condition, engine] : arms) {
    Arm arm;
    for (const Result& result : results) {
      if (result.property.condition != condition) continue;
      const Formula formula = logic::parse(result.property.formula);
      arm.demands.push_back(
          {formula, formula.kind == Formula::Kind::conjunction ? formula.operands : std::vector{formula},
           scale_of(formula), arm.views.add({formula, result.horizon, {}, is_generated(result.property)}),
           is_timing(formula)});
      conjuncts_ += std::ssize(arm.demands.back().conjuncts);
    }
    if (arm.demands.empty()) continue;
    arm.trials = engine->trials(arm.views.all());
    arms_.push_back(std::move(arm));
  }
}

const sim::Batch& RobustnessObjective::run(Arm& arm, const Eigen::MatrixXd& candidates, std::size_t samples) const {
  std::vector<double> values;
  for (const double share : candidates.reshaped())
    values.push_back(unknowns_[values.size() % unknowns_.size()].at(share));
  return arm.trials->run(values, samples == 0 ? sim::Purpose::nominal : sim::Purpose::fit,
                         std::max<std::size_t>(samples, 1));
}

Eigen::MatrixXd RobustnessObjective::residuals(const Eigen::MatrixXd& candidates, std::size_t samples, double pad) {
  const auto each = static_cast<Eigen::Index>(std::max<std::size_t>(samples, 1));
  Eigen::MatrixXd result = Eigen::MatrixXd::Zero(conjuncts_ * each, candidates.cols());
  Eigen::Index first_row = 0;
  for (Arm& arm : arms_) {
    const sim::Batch& batch = run(arm, candidates, samples);
    for (const Demand& demand : arm.demands) {
      for (Eigen::Index sample = 0; sample < each * candidates.cols(); ++sample) {
        const smc::Sample seen(arm.views, demand.view, batch, sample);
        if (demand.is_timing && seen.satisfies(demand.formula)) continue;
        const bool has_failed = !seen.failure(demand.formula).empty();
        Eigen::Index row = first_row + sample % each;
        for (const Formula& conjunct : demand.conjuncts) {
          const double robustness = has_failed ? -HUGE_VAL : logic::robustness(conjunct, seen.signal());
          double shortfall = demand.is_timing || demand.scale == 0 ? 0 : pad;
          if (demand.scale > 0 || robustness < 0)
            shortfall -= robustness / (demand.scale > 0 ? demand.scale : largest_value(conjunct, seen.signal()));
          if (!(shortfall <= 0))
            result(row, sample / each) = std::asinh((shortfall < worst_shortfall ? shortfall : worst_shortfall) / knee);
          row += each;
        }
      }
      first_row += each * std::ssize(demand.conjuncts);
    }
  }
  return result / std::sqrt(static_cast<double>(each));
}

double RobustnessObjective::least_share(const Eigen::VectorXd& candidate, std::size_t samples) {
  std::size_t least = samples;
  for (Arm& arm : arms_) {
    const sim::Batch& batch = run(arm, candidate, samples);
    for (const Demand& demand : arm.demands) {
      std::size_t satisfied = 0;
      for (std::size_t sample = 0; sample < samples; ++sample)
        satisfied += smc::Sample(arm.views, demand.view, batch, sample).satisfies(demand.formula) ? 1 : 0;
      least = std::min(least, satisfied);
    }
  }
  return static_cast<double>(least) / static_cast<double>(samples);
}

}  // namespace propsynth::analysis
