#include "misfit.hpp"

#include <algorithm>
#include <cmath>

#include "propsynth/logic/parse.hpp"

namespace propsynth::analysis {
namespace {

using logic::Formula;

/// A shortfall counts in proportion up to this share of the scale, and beyond it only by its logarithm.
constexpr double knee = 0.05;
constexpr double worst_shortfall = 1e4;

/// The largest level that a formula states.
double scale_of(const Formula& formula) {
  double scale = 0;
  for (const logic::Term& term : formula.terms) scale = std::max(scale, std::abs(term.number));
  for (const Formula& operand : formula.operands) scale = std::max(scale, scale_of(operand));
  return scale;
}

double largest_value(const Formula& formula, const logic::Signal& signal) {
  double largest = std::numeric_limits<double>::min();
  for (const std::string& column : columns(formula)) {
    for (const double value : signal.curve(column)) largest = std::max(largest, std::abs(value));
  }
  return largest;
}

}  // namespace

Misfit::Misfit(const sim::Arms& arms, std::span<const Result> results, std::span<const model::Unknown> unknowns)
    : unknowns_(unknowns) {
  for (const sim::Arm& arm : arms) {
    Bench bench;
    std::vector<model::Grid> grids;
    for (const Result& result : results) {
      if (result.property.condition != arm.condition) continue;
      const smc::Claim claim{logic::parse(result.property.formula), result.grid};
      const Formula& formula = claim.formula;
      const std::size_t view = smc::widen_view(grids, bench.views, claim);
      bench.demands.push_back(
          {formula.kind == Formula::Kind::conjunction ? formula.operands : std::vector{formula}, scale_of(formula),
           view, logic::Monitor(formula, claim.grid.spacing(), bench.views[view].columns, smc::observations(claim))});
      conjuncts_ += std::ssize(bench.demands.back().conjuncts);
    }
    if (bench.demands.empty()) continue;
    bench.trials = arm.engine->trials(bench.views);
    benches_.push_back(std::move(bench));
  }
}

const sim::Batch& Misfit::run(Bench& bench, const Eigen::MatrixXd& candidates, std::size_t samples) const {
  std::vector<double> values;
  for (const double share : candidates.reshaped())
    values.push_back(unknowns_[values.size() % unknowns_.size()].at(share));
  return bench.trials->run(values, samples == 0 ? sim::Purpose::nominal : sim::Purpose::fit,
                           std::max<std::size_t>(samples, 1));
}

Eigen::MatrixXd Misfit::residuals(const Eigen::MatrixXd& candidates, std::size_t samples, double pad) {
  const auto each = static_cast<Eigen::Index>(std::max<std::size_t>(samples, 1));
  Eigen::MatrixXd result(conjuncts_ * each, candidates.cols());
  Eigen::Index first_row = 0;
  for (Bench& bench : benches_) {
    const sim::Batch& batch = run(bench, candidates, samples);
    for (const Demand& demand : bench.demands) {
      const sim::View& view = bench.views[demand.view];
      for (Eigen::Index sample = 0; sample < each * candidates.cols(); ++sample) {
        const auto curve = [&](const std::string& column) {
          return batch[demand.view].curve(sample, std::ranges::find(view.columns, column) - view.columns.begin());
        };
        const logic::Signal signal{view.times, std::cref(curve)};
        Eigen::Index row = first_row + sample % each;
        for (const Formula& conjunct : demand.conjuncts) {
          const double robustness = batch[0].failed(sample) ? -HUGE_VAL : logic::robustness(conjunct, signal, {})[0];
          const double shortfall =
              pad - robustness / (demand.scale > 0 ? demand.scale : largest_value(conjunct, signal));
          result(row, sample / each) =
              std::asinh((shortfall < worst_shortfall ? std::max(shortfall, 0.0) : worst_shortfall) / knee);
          row += each;
        }
      }
      first_row += each * std::ssize(demand.conjuncts);
    }
  }
  return result / std::sqrt(static_cast<double>(each));
}

double Misfit::least_share(const Eigen::VectorXd& candidate, std::size_t samples) {
  std::size_t least = samples;
  for (Bench& bench : benches_) {
    const sim::Batch& batch = run(bench, candidate, samples);
    for (const Demand& demand : bench.demands)
      least = std::min<std::size_t>(least, std::ranges::count(demand.monitor.outcomes(batch[demand.view]), 1));
  }
  return static_cast<double>(least) / static_cast<double>(samples);
}

}  // namespace propsynth::analysis
