#include "switches.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "propsynth/expr/rewrite.hpp"

namespace propsynth::sim {
namespace {

using expr::Op;
using expr::Operands;

/// Tells whether an expression changes within a step, with time or with the states.
struct Dependence {
  explicit Dependence(const System& system) : Dependence(system, clocks_of(system)) {}
  Dependence(const System& system, const std::set<Slot>& clocks)
      : with_time(expr::dependence_on([clocks](Slot slot) { return clocks.contains(slot); })),
        with_state(expr::dependence_on([clocks, numbers = system.state_numbers()](Slot slot) {
          return slot < numbers.size() && numbers[slot].has_value() && !clocks.contains(slot);
        })) {}

  bool any(const Expr& expression) { return with_time(expression) || with_state(expression); }
  bool only_with_time(const Expr& expression) { return with_time(expression) && !with_state(expression); }

  expr::PartFinder with_time;
  expr::PartFinder with_state;
};

class SwitchFinder {
 public:
  explicit SwitchFinder(System& system) : system_(system), dependence_(system) {}

  Expr operator()(const Expr& expression) { return held_(expression); }

  /// A number that is used as a truth value switches where it is zero.
  Expr truth(const Expr& held) { return dependence_.any(held) ? is_false(equality(held, 0)) : held; }

 private:
  Expr mode_for(const Expr& value, const Expr& root_function, bool is_sign = false) {
    const auto [known, is_new] = modes_.try_emplace(value.id());
    if (is_new) {
      known->second = system_.take_slots(2);
      system_.switches.push_back({known->second, value, root_function, is_sign});
    }
    return system_.at(known->second);
  }

  Expr comparison(Op op, const Expr& a, const Expr& b) { return mode_for(apply(op, a, b), a - b); }
  Expr equality(const Expr& a, const Expr& b) { return equal(mode_for(less(b, a) - less(a, b), a - b, true), 0); }

  Expr rounding(const Expr& x) {
    const Expr mode = mode_for(apply(Op::floor, x), 0);
    // The distance to the nearer end of the mode's interval.
    std::ranges::find(system_.switches, mode.index(), &Switch::mode)->root_function = x - mode - less(0.5, x - mode);
    return mode;
  }

  /// A step may run a branch a little past its end, where a root or logarithm may not exist.
  Expr choice(const Expr& original, const Operands& operands) {
    const Expr held = select(truth(operands[0]), operands[1], operands[2]);
    const bool may_leave_domain =
        dependence_.any(original.operand(0)) && (has_domain_(operands[1]) || has_domain_(operands[2]));
    return may_leave_domain ? select(is_nan(held), original, held) : held;
  }

  Expr hold_node(const Expr& original, const Operands& operands) {
    const Op op = original.op();
    if (op == Op::variable) return original;
    if (op == Op::select) return choice(original, operands);
    const Expr& a = operands[0];
    const Expr& b = operands[1];
    const Expr plain = apply(op, operands);
    if (!dependence_.any(plain)) return plain;
    if (op == Op::less || op == Op::less_equal) return comparison(op, a, b);
    if (op == Op::equal) return equality(a, b);
    if (op == Op::floor) return rounding(a);
    // Error control finds a kink by itself, unless two of them make a pulse in time.
    if (!dependence_.only_with_time(plain)) return plain;
    if (op == Op::abs) return select(comparison(Op::less, a, 0), -a, a);
    if (op == Op::min) return select(comparison(Op::less, a, b), a, b);
    if (op == Op::max) return select(comparison(Op::less, b, a), a, b);
    return plain;
  }

  System& system_;
  Dependence dependence_;
  std::unordered_map<expr::NodeId, Slot> modes_;
  expr::Rewriter held_{
      [this](const Expr& original, const Operands& operands) { return hold_node(original, operands); }};
  expr::PartFinder has_domain_{[this](const Expr& part) {
    const Op op = part.op();
    return (op == Op::sqrt || op == Op::pow || op == Op::log || op == Op::log10) && dependence_.any(part);
  }};
};

/// Whether an expression squares a moving difference, or raises it higher, as a bell around a point does.
expr::PartFinder bell_finder(Dependence& dependence) {
  return expr::PartFinder([&dependence](const Expr& part) {
    const bool is_power = part.op() == Op::pow || (part.op() == Op::multiply && part.operand(0).same(part.operand(1)));
    if (!is_power || !dependence.any(part.operand(0))) return false;
    Expr base = part.operand(0);
    while (base.op() == Op::multiply || base.op() == Op::divide)
      base = base.operand(dependence.any(base.operand(0)) ? 0 : 1);
    return base.op() == Op::subtract && dependence.any(base.operand(0)) != dependence.any(base.operand(1));
  });
}

/// A quotient by `c + g` turns where g is near c. This is the slope of log(g² + c²), which grows on the way there.
std::optional<Expr> quotient_probe(const Expr& divisor, const System& system, Dependence& dependence) {
  if (divisor.is_number() || divisor.op() != Op::add ||
      dependence.any(divisor.operand(0)) == dependence.any(divisor.operand(1)))
    return std::nullopt;
  const bool moves_first = dependence.any(divisor.operand(0));
  const Expr moving = divisor.operand(moves_first ? 0 : 1);
  const Expr fixed = divisor.operand(moves_first ? 1 : 0);
  expr::PartFinder needs_no_probe([](const Expr& part) { return part.op() == Op::exp || part.op() == Op::past; });
  if (moving.op() == Op::variable || needs_no_probe(moving)) return std::nullopt;
  const auto numbers = system.state_numbers();
  Expr slope;
  const auto gradient = expr::gradients({&moving, 1}, [&](Slot slot) { return slot == slot::time || numbers[slot]; });
  for (const auto& [slot, partial] : gradient.front()) {
    const std::optional<std::size_t>& number = numbers[slot];
    if (number && system.states[*number].algebraic) return std::nullopt;
    slope += partial * (number ? system.states[*number].rate : 1);
  }
  return select(fixed, slope / (moving + fixed * fixed / moving), 0);
}

std::optional<Expr> probe_rate(const Expr& part, const System& system, Dependence& dependence,
                               expr::PartFinder& has_bell) {
  const bool is_quotient = part.op() == Op::divide;
  const Expr inner = is_quotient ? part.operand(1) : part;
  if (!dependence.only_with_time(inner) && !((is_quotient || part.op() == Op::exp) && has_bell(inner)))
    return std::nullopt;
  if (is_quotient) return quotient_probe(inner, system, dependence);
  // An exponential changes fastest where its argument is near zero. This function peaks there too, but its tails decay
  // slowly, so error control shortens the steps before they reach the pulse.
  const auto wide_peak = [](const Expr& argument) { return 1 / sqrt(1 + argument * argument); };
  switch (part.op()) {
    case Op::sin:
    case Op::cos:
    case Op::tan: return apply(Op::cos, part.operand(0));
    case Op::exp:
    case Op::cosh:
    case Op::tanh: return wide_peak(part.operand(0));
    case Op::pow:
      if (!dependence.any(part.operand(1))) return std::nullopt;
      return wide_peak(part.operand(1) * apply(Op::log, part.operand(0)));
    default: return std::nullopt;
  }
}

}  // namespace

std::set<Slot> clocks_of(const System& system) {
  const auto numbers = system.state_numbers();
  expr::PartFinder moves = expr::dependence_on([&](Slot slot) { return slot == slot::time || numbers[slot]; });
  std::set<Slot> clocks{slot::time};
  for (const State& state : system.states) {
    if (!state.algebraic && !state.rate.is(0) && !moves(state.rate)) clocks.insert(state.value);
  }
  return clocks;
}

void hold_switches(System& system) {
  SwitchFinder hold(system);
  for (State& state : system.states) state.rate = hold(state.rate);
  for (model::Event& event : system.events) event.trigger = hold.truth(hold(event.trigger));

  // A set time that only a rule or an event's value reads is a switch too, so that horizons know of it.
  std::vector<Expr> others = system.values;
  for (const model::Event& event : system.events) {
    for (const model::Assignment& assignment : event.assignments) others.push_back(assignment.value);
  }
  expr::PartFinder varies = expr::dependence_on([&](Slot slot) { return !system.invariant[slot]; });
  const auto is_time = [](const Expr& part) { return part.op() == Op::variable && part.index() == slot::time; };
  for (const Expr& part : expr::parts_of(others)) {
    if (part.op() != Op::less && part.op() != Op::less_equal) continue;
    if ((is_time(part.operand(0)) && !varies(part.operand(1))) ||
        (is_time(part.operand(1)) && !varies(part.operand(0))))
      hold(part);
  }
}

void add_time_probes(System& system) {
  Dependence dependence(system);
  expr::PartFinder has_bell = bell_finder(dependence);
  std::set<expr::NodeId> added;
  std::vector<Expr> rates;
  for (const Expr& part : expr::parts_of(system.dynamics())) {
    const auto rate = probe_rate(part, system, dependence, has_bell);
    if (rate && !rate->is_number() && added.insert(rate->id()).second) rates.push_back(*rate);
  }
  for (const Expr& rate : rates) {
    const Slot slot = system.take_slots(State::slots);
    system.states.push_back({.id = "a function of time",
                             .value = slot,
                             .rate = select(less(abs(rate), HUGE_VAL), rate, 0),
                             .is_probe = true});
    system.start.push_back({slot, 0});
  }
}

}  // namespace propsynth::sim
