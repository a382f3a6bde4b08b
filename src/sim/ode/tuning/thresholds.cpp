#include "thresholds.hpp"

#include <cmath>

#include "sim/ode/output/columns.hpp"

namespace propsynth::sim {
namespace {

using expr::Op;

/// A state whose digits matter however small it gets is followed down to this size.
constexpr double vanishing = 1e-100;

/// Evaluates expressions at the nominal start, with some states changed.
class NominalEvaluator {
 public:
  NominalEvaluator(const System& system, const Population& population)
      : population_(population), numbers_(system.state_numbers()) {
    for (const auto& storage : system.storage) {
      if (storage && !storage->scale.is_number()) volumes_.insert(storage->scale.id());
    }
  }

  [[nodiscard]] std::vector<Slot> states_in(const Expr& expression) const {
    std::vector<Slot> slots = expr::variables_in(expression);
    std::erase_if(slots, [&](Slot slot) { return !numbers_[slot]; });
    return slots;
  }
  [[nodiscard]] std::size_t number(Slot slot) const { return numbers_[slot].value(); }

  /// Evaluates the expression with all its states at one value. The result is NaN if it reads the past.
  [[nodiscard]] double with_states_at(const Expr& expression, double value) const {
    expr::Rewriter evaluate([&](const Expr& part, const expr::Operands& operands) -> Expr {
      if (part.op() != Op::variable) return part.op() == Op::past ? NAN : apply(part.op(), operands);
      return numbers_[part.index()] ? value : population_.nominal_start(part.index());
    });
    return evaluate(expression).number();
  }

  /// Finds the states in each logarithm, and optionally each division, that is singular when its states are zero.
  [[nodiscard]] std::set<Slot> singular_in(std::span<const Expr> expressions, bool counts_division) const {
    std::set<Slot> found;
    for (const Expr& part : expr::parts_of(expressions)) {
      const bool divides = counts_division && part.op() == Op::divide && !part.operand(1).is_number() &&
                           !volumes_.contains(part.operand(1).id());
      if (!divides && part.op() != Op::log && part.op() != Op::log10) continue;
      const double at_zero = with_states_at(part.operand(divides ? 1 : 0), 0);
      if (at_zero == 0 || (!divides && std::isinf(at_zero))) found.insert_range(states_in(part));
    }
    return found;
  }

 private:
  const Population& population_;
  std::vector<std::optional<std::size_t>> numbers_;
  std::set<expr::NodeId> volumes_;  ///< Volumes that change divide amounts, but do not vanish with them.
};

}  // namespace

std::map<std::size_t, double> threshold_sizes(const System& system, const Population& population) {
  const NominalEvaluator evaluator(system, population);
  std::map<std::size_t, double> sizes;
  const auto need = [&](Slot slot, double size) {
    // The usual tolerances reach below this share of a start. One that starts at zero cannot be followed from there.
    constexpr double usual_depth = 1e-4;
    if (!(size > 0 && size < usual_depth * std::abs(population.nominal_start(slot)))) return;
    double& known = sizes.try_emplace(evaluator.number(slot), size).first->second;
    known = std::min(known, size);
  };

  for (const Switch& which : system.switches) {
    const std::vector<Slot> states = evaluator.states_in(which.root_function);
    if (states.size() != 1) continue;
    const double at_zero = evaluator.with_states_at(which.root_function, 0);
    need(states[0], std::abs(at_zero / (evaluator.with_states_at(which.root_function, 1) - at_zero)));
  }
  for (const model::Event& event : system.events) {
    for (const auto& [target, value] : event.assignments) {
      constexpr double large_gain = 1e4;  // A greater gain magnifies values below the usual tolerances.
      const double gain = (evaluator.with_states_at(value, vanishing) - evaluator.with_states_at(value, 0)) / vanishing;
      if (!(std::abs(gain) > large_gain)) continue;
      for (const Slot slot : evaluator.states_in(value)) need(slot, vanishing);
    }
  }
  for (const Slot slot : evaluator.singular_in(system.dynamics(), false)) need(slot, vanishing);
  return sizes;
}

std::vector<std::string> magnified_states(const CompiledModel& compiled, const Population& population,
                                          const std::string& column) {
  const Expr value = Column(compiled, column).value;
  if (value.is_number() || value.op() == Op::variable) return {};
  const NominalEvaluator evaluator(compiled.system, population);
  std::vector<std::string> ids;
  for (const Slot slot : evaluator.singular_in({&value, 1}, true)) {
    const State& state = compiled.system.states[evaluator.number(slot)];
    if (!state.is_extent) ids.push_back(state.id);
  }
  return ids;
}

}  // namespace propsynth::sim
