#include "totals.hpp"

#include <Eigen/Cholesky>
#include <Eigen/LU>

#include <map>
#include <ranges>

#include "propsynth/expr/rewrite.hpp"

namespace propsynth::analysis {
namespace {

/// By flux, and then by state: how far one unit of it moves an amount.
using Stoichiometries = std::map<expr::NodeId, std::map<Eigen::Index, double>>;

/// Each term of a rate rule counts as a flux, so a term that two rules share with opposite signs conserves their sum.
void add_terms(const expr::Expr& rate, Eigen::Index state, expr::Graph& graph, Stoichiometries& all) {
  using enum expr::Op;
  for (std::vector<std::pair<expr::Expr, double>> pending{{rate, 1}}; !pending.empty();) {
    const auto [term, sign] = pending.back();
    pending.pop_back();
    if (term.op() == add || term.op() == subtract)
      pending.emplace_back(term.operand(1), term.op() == add ? sign : -sign);
    if (term.op() == add || term.op() == subtract || term.op() == negate) {
      pending.emplace_back(term.operand(0), term.op() == negate ? -sign : sign);
    } else if (!term.is(0)) {
      all[graph.id_of(term)][state] += sign;
    }
  }
}

}  // namespace

ConservedTotals::ConservedTotals(const Baseline& baseline, std::span<const std::size_t> states) {
  const model::Model& model = baseline.model;
  expr::Rewriter at_start = expr::substitution([&](std::size_t q) { return baseline.starts[q]; });
  const auto count = static_cast<Eigen::Index>(states.size());
  Eigen::VectorXd amounts_per_unit(count);
  Eigen::VectorXd start(count);
  std::map<std::size_t, Eigen::Index> places;
  Stoichiometries all;
  for (const auto& [i, q] : std::views::enumerate(states)) {
    const model::Quantity& quantity = model.quantities[q];
    places[q] = i;
    start[i] = baseline.starts[q];
    amounts_per_unit[i] = quantity.rate ? 1
                                        : (quantity.is_amount ? 1 : baseline.starts[quantity.compartment]) /
                                              at_start(quantity.conversion).number();
    add_terms(quantity.rate.value_or(0), i, *model.graph, all);
  }
  for (const auto& [q, participants, fast, propensity, reversible] : model.reactions) {
    if (!baseline.activity.is_active(q) || baseline.population.disable.contains(baseline.id(q))) continue;
    for (const auto& [species, stoichiometry] : participants) {
      if (places.contains(species) && model.quantities[species].reacts())
        all[model.symbol(q).id()][places[species]] += at_start(stoichiometry).number();
    }
  }
  Eigen::MatrixXd changes = Eigen::MatrixXd::Zero(std::ssize(all) + 1, count);
  for (const auto& [flux, moves] : std::views::enumerate(std::views::values(all))) {
    for (const auto& [state, move] : moves) changes(flux, state) = move;
  }
  constexpr double rounding = 1e-9;
  Eigen::FullPivLU<Eigen::MatrixXd> factors(changes);
  factors.setThreshold(rounding);
  weights_ = factors.dimensionOfKernel() == 0 ? Eigen::MatrixXd(count, 0) : Eigen::MatrixXd(factors.kernel());
  weights_ = amounts_per_unit.asDiagonal() * Eigen::MatrixXd((weights_.array().abs() < rounding).select(0, weights_));
  totals_ = weights_.transpose() * start;
}

std::optional<Eigen::VectorXd> ConservedTotals::project(const Eigen::VectorXd& guess) const {
  // The answer is the guess times exp(weights * multipliers), and Newton's method finds the multipliers.
  constexpr int most_iterations = 200;
  constexpr double longest_step = 2;  // In the logarithm of a value.
  constexpr double accuracy = 1e-10;
  Eigen::VectorXd values = guess;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    const Eigen::VectorXd misses = totals_ - weights_.transpose() * values;
    if ((misses.array().abs() <= accuracy * (weights_.cwiseAbs().transpose() * values.cwiseAbs()).array()).all())
      return values;
    const Eigen::MatrixXd curvature = weights_.transpose() * values.asDiagonal() * weights_;
    const Eigen::VectorXd step = weights_ * curvature.ldlt().solve(misses);
    const double damping = std::min(1.0, longest_step / step.cwiseAbs().maxCoeff());
    for (Eigen::Index i = 0; i < values.size(); ++i) values[i] *= std::exp(damping * step[i]);
  }
  return std::nullopt;
}

}  // namespace propsynth::analysis
