#include "jump_model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "propsynth/error.hpp"
#include "sim/ssa/propensities/directions.hpp"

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

/// A factor such as X - 1.
bool is_shifted(const Expr& factor) {
  return factor.op() == Op::subtract && factor.operand(0).op() == Op::variable && factor.operand(1).is_number();
}

/// Tells whether expressions change with time between one alarm and the next.
class Drift {
 public:
  explicit Drift(std::set<expr::NodeId> steps)
      : held_([steps = std::move(steps)](const Expr& original, const expr::Operands& operands) -> Expr {
          if (original.op() == Op::variable) return original.index() == slot::time ? 1 : 0;
          if (steps.contains(original.id())) return 0;
          for (std::size_t i = 0; i < arity(original.op()); ++i) {
            if (operands[i].is(1) && !original.operand(i).is_number()) return 1;
          }
          return 0;
        }) {}

  bool operator()(const Expr& expression) { return !expression.is_number() && held_(expression).is(1); }

 private:
  expr::Rewriter held_;
};

bool has_one_sign(const Expr& factor) {
  return std::ranges::all_of(expr::parts_of({&factor, 1}), [](const Expr& part) {
    const Op op = part.op();
    return op == Op::variable || op == Op::add || op == Op::multiply || op == Op::divide || op == Op::pow ||
           op == Op::max || op == Op::select;
  });
}

/// Moves into the coefficient what changes with time, and what may cancel its sign. The other factors stay out, so that
/// a jump which changes only them needs no new ceiling.
void gather_timed_factors(Product& product, Drift& drifts) {
  std::vector<Expr> others;
  for (const Expr& factor : product.factors) {
    if (drifts(factor) || !(has_one_sign(factor) || (is_shifted(factor) && factor.operand(1).is(1)))) {
      product.coefficient *= factor;
    } else {
      others.push_back(factor);
    }
  }
  product.factors = std::move(others);
}

JumpModel::Channel make_channel(const Product& product, Scalars& scalars) {
  Expr first = 1;
  Expr second = 1;
  double offset = 0;
  for (const Expr& factor : product.factors) {
    if (second.is(1) && (is_shifted(factor) || (factor.op() == Op::variable && &factor == &product.factors.back()))) {
      second = is_shifted(factor) ? factor.operand(0) : factor;
      offset = is_shifted(factor) ? factor.operand(1).number() : 0;
    } else {
      first *= factor;
    }
  }
  return {scalars.add(product.coefficient), scalars.add(first), scalars.add(second).result, offset};
}

/// What triggers and alarms attend to.
struct Watched {
  std::set<Slot> slots;
  std::set<expr::NodeId> steps;  ///< The comparisons and roundings that have alarms.
};

Watched add_triggers_and_alarms(JumpModel& jumps) {
  const System& system = jumps.compiled.system;
  Watched watched;
  const auto watch = [&](const Expr& held) {
    const Expr expression = jumps.counting(held);
    for (const Slot slot : expr::variables_in(expression)) watched.slots.insert(slot);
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
    const Expr moving = is_rounding ? which.value.operand(0) : which.root_function;
    const Expr slope = expr::derivative(copy(moving), slot::time);
    if (slope.is(0)) continue;
    if (which.is_sign && reads_time(slope))
      throw AnalysisError(
          jumps.compiled.model.file +
              ": an equality is not linear in time, so a jump process would miss the moment when it holds; "
              "make it an inequality, or simulate it deterministically",
          {{Setting::engine, "ode"}});
    const Expr value = jumps.counting(which.value);
    if (!value.is_number()) watched.steps.insert(value.id());
    const bool reads_counts =
        std::ranges::any_of(expr::variables_in(value), [&](Slot slot) { return jumps.counting.is_count(slot); });
    jumps.time_switches.push_back({watch(which.value), watch(moving), jumps.scalars.add(back(slope)), is_rounding,
                                   !reads_time(slope), reads_counts});
  }
  return watched;
}

/// The molecules that each slot gains when a reaction fires forwards.
std::map<Slot, Expr> changes_by(const model::Reaction& reaction, const Expr& firings, JumpModel& jumps) {
  const model::Model& model = jumps.compiled.model;
  const System& system = jumps.compiled.system;
  std::map<Slot, Expr> changes;
  for (const model::Participant& participant : reaction.participants) {
    if (system.roles.of[participant.species] == model::Role::differential)
      changes[system.storage[participant.species].value().value] += jumps.counting.per_firing(participant, firings);
  }
  std::erase_if(changes, [](const auto& entry) { return entry.second.is(0); });
  for (const auto& [slot, change] : changes) {
    if (jumps.scalars.moves(change))
      throw AnalysisError(
          fmt::format("{}: the stoichiometry of {} varies; make it a whole number, or simulate it deterministically",
                      model.file, model.quantities[reaction.quantity].id),
          {{Setting::engine, "ode"}});
  }
  return changes;
}

}  // namespace

JumpModel::JumpModel(const CompiledModel& source, const Population& population, double molecules_per_unit)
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

  const Watched watched = add_triggers_and_alarms(*this);
  Drift drifts(watched.steps);
  std::vector<std::vector<std::uint32_t>> readers(system.invariant.size());
  std::set<Slot> under_ceilings;
  const auto add_channel = [&](const Expr& propensity) -> Channel& {
    for (const Slot slot : expr::variables_in(propensity)) readers[slot].push_back(channels.size());
    Product product{1};
    product.multiply_by(propensity, scalars);
    if (drifts(propensity)) {
      gather_timed_factors(product, drifts);
      for (const Slot slot : expr::variables_in(product.coefficient)) under_ceilings.insert(slot);
      timed.push_back(channels.size());
    }
    channels.emplace_back(make_channel(product, scalars)).is_timed = drifts(propensity);
    return channels.back();
  };
  for (const model::Reaction& reaction : model.reactions) {
    const Expr law =
        reaction.propensity ? counting.of_model(*reaction.propensity) : counting(system.values[reaction.quantity]);
    const Expr firings = counting.per_extent(reaction);
    const std::map<Slot, Expr> changes = changes_by(reaction, firings, *this);
    const auto [forward, backward] =
        changes.empty() ? Directions{} : directions_of(reaction, law, compiled, population, counting);
    for (const auto& [rate, sign] : {std::pair(forward, 1), std::pair(backward, -1)}) {
      if (rate.is(0)) continue;
      Channel& channel = add_channel(firings * rate);
      channel.reaction = reaction.quantity;
      for (const auto& [slot, change] : changes) channel.changes.emplace_back(slot, scalars.add(sign * change).result);
    }
  }

  for (Channel& channel : channels) {
    for (const auto& [slot, change] : channel.changes) {
      channel.dependents.insert(channel.dependents.end(), readers[slot].begin(), readers[slot].end());
      channel.is_watched |= watched.slots.contains(slot) || under_ceilings.contains(slot);
      channel.lifts_ceilings |= under_ceilings.contains(slot);
    }
    std::ranges::sort(channel.dependents);
    channel.dependents.erase(std::ranges::unique(channel.dependents).begin(), channel.dependents.end());
  }
}

}  // namespace propsynth::sim
