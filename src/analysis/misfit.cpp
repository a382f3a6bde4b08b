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

bool is_nested(const Formula& formula) {
  const auto looks_ahead = [](const Formula& operand) { return reach(operand) > 0; };
  return formula.window.to > 0 ? std::ranges::any_of(formula.operands, looks_ahead)
                               : std::ranges::any_of(formula.operands, is_nested);
}

bool lies_on(const Formula& formula, double spacing) {
  const auto is_whole = [&](double time) { return std::abs(time / spacing - std::round(time / spacing)) < 1e-6; };
  return is_whole(formula.window.from) && is_whole(formula.window.to) &&
         std::ranges::all_of(formula.operands, [&](const Formula& operand) { return lies_on(operand, spacing); });
}

/// Synthesis fits the shape of a smooth curve on every few points of a fine grid, and those will do for the search too.
model::Grid coarsest(const smc::Claim& claim) {
  for (const std::size_t steps : {200, 400, 1000}) {
    const model::Grid grid{claim.grid.time, steps + 1};
    if ((claim.grid.points - 1) % steps == 0 && lies_on(claim.formula, grid.spacing())) return grid;
  }
  return claim.grid;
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
  for (const std::string& column : columns(formula)) {
    for (const double value : signal.curve(column)) largest = std::max(largest, std::abs(value));
  }
  return largest;
}

}  // namespace

Misfit::Misfit(const sim::Arms& arms, std::span<const Result> results, std::span<const model::Unknown> unknowns,
               Grids detail)
    : unknowns_(unknowns) {
  std::map<std::string, std::size_t> needed;
  for (const Result& result : results) {
    const properties::Property& property = result.property;
    if (property.kind != "shape" || property.species.empty() || !is_generated(property)) continue;
    std::size_t& points = needed[property.species[0]];
    points = std::max(points, coarsest({logic::parse(property.formula), result.grid}).points);
  }
  for (const auto& [condition, engine] : arms) {
    Arm arm;
    std::vector<model::Grid> grids;
    for (const Result& result : results) {
      if (result.property.condition != condition) continue;
      smc::Claim claim{logic::parse(result.property.formula), result.grid};
      model::Grid coarser{claim.grid.time, 2};
      for (const std::string& column : columns(claim.formula))
        coarser.points = std::max(coarser.points, needed.contains(column) ? needed[column] : claim.grid.points);
      if (detail == Grids::thinned && is_generated(result.property) &&
          !logic::falls_between_observations(claim.formula, coarser.spacing()))
        claim.grid = coarser;
      is_thinned_ |= claim.grid != result.grid;
      const Formula& formula = claim.formula;
      const std::size_t view = smc::widen_view(grids, arm.views, claim);
      arm.demands.push_back(
          {formula.kind == Formula::Kind::conjunction ? formula.operands : std::vector{formula}, scale_of(formula),
           view, logic::Monitor(formula, claim.grid.spacing(), arm.views[view].columns, smc::observations(claim)),
           is_nested(formula)});
      const std::vector<std::string>& observed = arm.views[view].columns;
      for (const std::string& column : columns(formula))
        arm.demands.back().columns[column] = std::ranges::find(observed, column) - observed.begin();
      conjuncts_ += std::ssize(arm.demands.back().conjuncts);
    }
    if (arm.demands.empty()) continue;
    arm.trials = engine->trials(arm.views);
    arms_.push_back(std::move(arm));
  }
}

const sim::Batch& Misfit::run(Arm& arm, const Eigen::MatrixXd& candidates, std::size_t samples) const {
  std::vector<double> values;
  for (const double share : candidates.reshaped())
    values.push_back(unknowns_[values.size() % unknowns_.size()].at(share));
  return arm.trials->run(values, samples == 0 ? sim::Purpose::nominal : sim::Purpose::fit,
                         std::max<std::size_t>(samples, 1));
}

Eigen::MatrixXd Misfit::residuals(const Eigen::MatrixXd& candidates, std::size_t samples, double pad) {
  const auto each = static_cast<Eigen::Index>(std::max<std::size_t>(samples, 1));
  Eigen::MatrixXd result = Eigen::MatrixXd::Zero(conjuncts_ * each, candidates.cols());
  Eigen::Index first_row = 0;
  for (Arm& arm : arms_) {
    const sim::Batch& batch = run(arm, candidates, samples);
    for (const Demand& demand : arm.demands) {
      const sim::View& view = arm.views[demand.view];
      // Robustness costs far more than a verdict where windows are nested.
      const std::vector<std::uint8_t> met =
          demand.is_nested ? demand.monitor.outcomes(batch[demand.view]) : std::vector<std::uint8_t>(batch[0].samples);
      for (Eigen::Index sample = 0; sample < each * candidates.cols(); ++sample) {
        if (met[sample] != 0) continue;
        const auto curve = [&](const std::string& column) {
          return batch[demand.view].curve(sample, demand.columns.at(column));
        };
        const logic::Signal signal{view.times, std::cref(curve)};
        Eigen::Index row = first_row + sample % each;
        for (const Formula& conjunct : demand.conjuncts) {
          const double robustness = batch[0].failed(sample) ? -HUGE_VAL : logic::robustness(conjunct, signal, {})[0];
          double shortfall = demand.is_nested || demand.scale == 0 ? 0 : pad;
          if (demand.scale > 0 || robustness < 0)
            shortfall -= robustness / (demand.scale > 0 ? demand.scale : largest_value(conjunct, signal));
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

double Misfit::least_share(const Eigen::VectorXd& candidate, std::size_t samples) {
  std::size_t least = samples;
  for (Arm& arm : arms_) {
    const sim::Batch& batch = run(arm, candidate, samples);
    for (const Demand& demand : arm.demands)
      least = std::min<std::size_t>(least, std::ranges::count(demand.monitor.outcomes(batch[demand.view]), 1));
  }
  return static_cast<double>(least) / static_cast<double>(samples);
}

}  // namespace propsynth::analysis
