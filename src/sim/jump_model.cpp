#include "jump_model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "propsynth/error.hpp"

namespace propsynth::sim {
namespace {

using expr::Op;

/// A product, as what is fixed between events and the factors that jumps change.
struct Product {
  Expr coefficient;
  std::vector<Expr> factors;
  int splits_left = 32;  ///< Products of shared parts can have exponentially many factors.

  void multiply_by(const Expr& factor, Scalars& scalars) {
    if (!scalars.moves(factor)) {
      coefficient *= factor;
    } else if (factor.op() == Op::multiply && splits_left-- > 0) {
      multiply_by(factor.operand(0), scalars);
      multiply_by(factor.operand(1), scalars);
    } else if (factor.op() == Op::divide && !scalars.moves(factor.operand(1))) {
      coefficient = coefficient / factor.operand(1);
      multiply_by(factor.operand(0), scalars);
    } else {
      factors.push_back(factor);
    }
  }
};

JumpModel::Channel make_channel(const Expr& propensity, Scalars& scalars) {
  Product product{1};
  product.multiply_by(propensity, scalars);
  Expr first = 1;
  Expr second = 1;
  double offset = 0;
  for (const Expr& factor : product.factors) {
    const bool is_shifted =
        factor.op() == Op::subtract && factor.operand(0).op() == Op::variable && factor.operand(1).is_number();
    if (second.is(1) && (is_shifted || (factor.op() == Op::variable && &factor == &product.factors.back()))) {
      second = is_shifted ? factor.operand(0) : factor;
      offset = is_shifted ? factor.operand(1).number() : 0;
    } else {
      first *= factor;
    }
  }
  return {scalars.add(product.coefficient).result, scalars.add(first), scalars.add(second).result, offset};
}

/// Returns the slots that they read.
std::set<Slot> add_triggers_and_alarms(JumpModel& jumps) {
  const System& system = jumps.compiled.system;
  std::set<Slot> watched;
  const auto watch = [&](const Expr& held) {
    const Expr expression = jumps.counting(held);
    for (const Slot slot : expr::variables_in(expression)) watched.insert(slot);
    return jumps.scalars.add(expression);
  };
  for (const model::Event& event : system.events) jumps.triggers.push_back(watch(event.trigger));

  // In a graph of its own, since the system's is read-only.
  expr::Graph graph;
  expr::Rewriter copy = expr::substitution([&](Slot slot) { return graph.variable(slot); });
  expr::Rewriter back = expr::substitution([&](Slot slot) { return jumps.counting.at(slot); });
  expr::PartFinder reads_time = dependence_on_time();
  for (const Switch& which : system.switches) {
    const bool is_rounding = which.value.op() == Op::floor;
    const Expr moving = is_rounding ? which.value.operand(0) : which.guard;
    const Expr slope = expr::derivative(copy(moving), slot::time);
    if (slope.is(0)) continue;
    if (reads_time(slope))
      throw AnalysisError(
          jumps.compiled.model.file +
          ": a condition is not linear in time, so a jump process cannot tell when it changes; use --engine ode");
    jumps.alarms.push_back({watch(which.value), watch(moving), jumps.scalars.add(back(slope)), is_rounding});
  }
  return watched;
}

}  // namespace

JumpModel::JumpModel(const CompiledModel& source, double molecules_per_unit)
    : compiled(source),
      molecules(molecules_per_unit),
      counting(source, molecules),
      scalars(counting.make_scalars(source.system.invariant.size())) {
  const model::Model& model = compiled.model;
  const System& system = compiled.system;
  for (std::size_t q = 0; q < model.quantities.size(); ++q) {
    if (const auto& storage = system.storage[q]; storage && model.quantities[q].kind == model::Kind::species)
      species.push_back({storage->value, scalars.add(counting.per_slot(q)).result, counting.is_count(storage->value)});
  }

  std::vector<std::vector<std::uint32_t>> readers(system.invariant.size());
  for (const model::Reaction& reaction : model.reactions) {
    const Expr propensity = molecules * (reaction.propensity ? counting.of_model(*reaction.propensity)
                                                             : counting(system.values[reaction.quantity]));
    for (const Slot slot : expr::variables_in(propensity)) readers[slot].push_back(channels.size());
    Channel& channel = channels.emplace_back(make_channel(propensity, scalars));
    std::map<Slot, Expr> changes;
    for (const auto& [q, stoichiometry] : reaction.participants) {
      if (system.roles.of[q] == model::Role::differential)
        changes[system.storage[q].value().value] +=
            counting.of_model(stoichiometry) * counting.of_model(model.quantities[q].conversion);
    }
    for (const auto& [slot, change] : changes) {
      if (scalars.moves(change))
        throw AnalysisError(
            fmt::format("{}: the stoichiometry of {} varies; make it a whole number, or use --engine ode", model.file,
                        model.quantities[reaction.quantity].id));
      if (!change.is(0)) channel.changes.emplace_back(slot, scalars.add(change).result);
    }
  }

  const std::set<Slot> watched = add_triggers_and_alarms(*this);
  for (Channel& channel : channels) {
    for (const auto& [slot, change] : channel.changes) {
      channel.dependents.insert(channel.dependents.end(), readers[slot].begin(), readers[slot].end());
      channel.is_watched |= watched.contains(slot);
    }
    std::ranges::sort(channel.dependents);
    channel.dependents.erase(std::ranges::unique(channel.dependents).begin(), channel.dependents.end());
  }
}

}  // namespace propsynth::sim
