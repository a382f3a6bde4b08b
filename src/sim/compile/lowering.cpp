#include "lowering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "fast_reactions.hpp"
#include "powers.hpp"
#include "propsynth/error.hpp"
#include "propsynth/expr/rewrite.hpp"

namespace propsynth::sim {
namespace {

using expr::Op;
using expr::Operands;
using model::Kind;
using model::Quantity;
using model::Role;

/// Definitions and delays are lowered recursively, so their depth is limited to protect the stack.
constexpr std::size_t longest_chain = 1'000;
constexpr std::size_t deepest_delay = 50;
/// A lag that has run out may undershoot zero by this much.
constexpr double lag_undershoot = 1e-9;

bool has_delays(const expr::Graph& graph) {
  for (expr::NodeId id = 0; id < graph.size(); ++id) {
    if (graph.node(id).op == Op::delay) return true;
  }
  return false;
}

/// Definitions that refer to each other, each worked out once, when first needed.
class Definitions {
 public:
  Definitions(const model::Model& model, std::function<Expr(std::size_t)> define)
      : model_(&model), define_(std::move(define)), known_(model.quantities.size()) {}

  Expr operator()(std::size_t q) {
    if (const auto& known = known_[q]) return *known;
    if (const auto loop = std::ranges::find(open_, q); loop != open_.end()) {
      std::string path;
      for (auto step = loop; step != open_.end(); ++step) path += model_->quantities[*step].id + " -> ";
      throw InputError(fmt::format("{}: circular definition: {}{}", model_->file, path, model_->quantities[q].id));
    }
    if (open_.size() >= longest_chain) {
      throw InputError(fmt::format("{}: '{}' is defined through more than {} other definitions, which is the limit",
                                   model_->file, model_->quantities[open_.front()].id, longest_chain));
    }
    open_.push_back(q);
    const Expr result = define_(q);
    open_.pop_back();
    known_[q] = result;
    return result;
  }

 private:
  const model::Model* model_;
  std::function<Expr(std::size_t)> define_;
  std::vector<std::optional<Expr>> known_;
  std::vector<std::size_t> open_;
};

class Lowering {
 public:
  Lowering(const model::Model& model, const std::set<std::size_t>& adjustable)
      : model_(model), adjustable_(adjustable), system_{.roles = model::find_roles(model)} {}

  System run() && {
    allocate();
    const std::size_t count = model_.quantities.size();
    for (std::size_t q = 0; q < count; ++q) system_.values.push_back(value_(q));
    for (std::size_t q = 0; q < count; ++q) {
      system_.start_values.push_back(at_zero_.of(system_.values[q]));
      auto& storage = system_.storage[q];
      if (!storage) continue;
      storage->scale = scale(q);
      storage->offset = fast_offset(q);
      system_.start.push_back({storage->value, at_zero_.stored(q)});
    }
    write_rates();
    for (model::Event event : model_.events) {
      event.trigger = lowered_(event.trigger);
      if (event.delay) event.delay = lowered_(*event.delay);
      if (event.priority) event.priority = lowered_(*event.priority);
      for (model::Assignment& assignment : event.assignments) assignment.value = lowered_(assignment.value);
      system_.events.push_back(std::move(event));
    }
    return std::move(system_);
  }

 private:
  /// Values at a time that is not after 0, when initial assignments hold.
  struct InitialHistory {
    InitialHistory(Lowering& owner, const Expr& time)
        : stored(owner.model_, [this, &owner](std::size_t q) { return owner.stored_initially(q, of); }),
          of(expr::substitution([this, &owner, time](Slot slot) {
            if (slot == slot::time) return time;
            if (const auto q = owner.quantity_in(slot)) return stored(*q);
            return owner.is_state(slot) ? Expr(0) : owner.system_.at(slot);
          })) {}
    Definitions stored;
    expr::Rewriter of;
  };

  [[nodiscard]] Role role(std::size_t q) const { return system_.roles.of[q]; }
  [[nodiscard]] bool is_state(Slot slot) const { return state_in_.contains(slot); }
  [[nodiscard]] std::optional<std::size_t> quantity_in(Slot slot) const {
    const auto found = quantity_in_.find(slot);
    return found == quantity_in_.end() ? std::nullopt : std::optional(found->second);
  }
  static bool starts_negative(const Quantity& quantity) {
    const Expr initial = quantity.initial.value_or(0);
    const auto is_negative = [](const Expr& part) { return part.is_number() && part.number() < 0; };
    // A stated number may have been multiplied or divided by its compartment's size.
    const bool is_scaled = !quantity.initial_is_assigned && arity(initial.op()) == 2;
    return is_scaled ? is_negative(initial.operand(0)) || is_negative(initial.operand(1)) : is_negative(initial);
  }
  [[nodiscard]] bool starts_negative(Slot slot) const {
    return is_state(slot) && starts_negative(model_.quantities[quantity_in(slot).value_or(0)]);
  }
  Storage& storage(std::size_t q) { return system_.storage[q].value(); }

  Slot add_state(State state) {
    state.value = system_.take_slots(State::slots);
    state_in_[state.value] = system_.states.size();
    return system_.states.emplace_back(std::move(state)).value;
  }

  void allocate() {
    system_.storage.resize(model_.quantities.size());
    for (std::size_t q = 0; q < model_.quantities.size(); ++q) {
      if (role(q) == Role::derived || role(q) == Role::time) continue;
      const Quantity& quantity = model_.quantities[q];
      const Slot value =
          role(q) <= Role::discrete
              ? system_.take_slots(1, role(q) == Role::constant)
              : add_state({.id = quantity.id,
                           .algebraic = role(q) == Role::algebraic,
                           .is_nonnegative = quantity.kind == Kind::species && !starts_negative(quantity)});
      quantity_in_[value] = q;
      system_.storage[q] = Storage{.value = value};
    }
    for (auto& storage : system_.storage) {
      if (!storage) continue;
      storage->given = system_.take_slots(1, true);
      storage->factor = system_.take_slots(1, true);
    }
    for (FastExtent& extent : fast_extents(model_, system_.roles)) {
      const Slot slot = add_state({.id = model_.quantities[extent.reaction].id, .algebraic = true, .is_extent = true});
      system_.start.push_back({slot, 0});
      extents_.emplace(slot, std::move(extent));
    }
    for (const model::Reaction& reaction : model_.reactions) {
      for (const model::Participant& participant : reaction.participants) {
        if (!reaction.fast)
          fluxes_.emplace(participant.species, std::pair(participant.stoichiometry, reaction.quantity));
      }
    }
  }

  /// A concentration in a compartment that changes size is kept as an amount, which the change leaves alone.
  [[nodiscard]] bool is_kept_as_amount(std::size_t q) const {
    const Quantity& species = model_.quantities[q];
    if (species.kind != Kind::species || species.is_amount || role(q) == Role::algebraic) return false;
    if (species.rate && role(species.compartment) > Role::differential) return false;
    return system_.roles.varies[species.compartment];
  }

  Expr scale(std::size_t q) { return is_kept_as_amount(q) ? value_(model_.quantities[q].compartment) : 1; }

  /// The change in a species' slot for an extent of reaction.
  Expr per_extent(std::size_t q, const Expr& extent) {
    const Quantity& species = model_.quantities[q];
    const Expr amount = lowered_(species.conversion) * extent;
    return species.is_amount || is_kept_as_amount(q) ? amount : amount / value_(species.compartment);
  }

  Expr fast_offset(std::size_t q) {
    Expr moved;
    for (const auto& [slot, extent] : extents_) {
      if (const auto change = extent.changes.find(q); change != extent.changes.end())
        moved += lowered_(change->second) * system_.at(slot);
    }
    return moved.is(0) ? moved : per_extent(q, moved);
  }

  Expr define_value(std::size_t q) {
    if (role(q) == Role::time) return system_.at(slot::time);
    if (const auto& rule = model_.quantities[q].rule) return lowered_(*rule);
    return (system_.at(storage(q).value) + fast_offset(q)) / scale(q);
  }

  Expr define_rate(std::size_t q) {
    if (const auto& rate = model_.quantities[q].rate) return lowered_(*rate) * scale(q) + value_(q) * rate_of(scale(q));
    Expr flux;
    for (auto [term, end] = fluxes_.equal_range(q); term != end; ++term) {
      flux += lowered_(term->second.first) * value_(term->second.second);
    }
    return flux.is(0) ? flux : per_extent(q, flux);
  }

  void write_rates() {
    const auto state_of = [&](Slot slot) -> State& { return system_.states[state_in_.at(slot)]; };
    for (const auto& [slot, q] : quantity_in_) {
      if (role(q) == Role::differential) state_of(slot).rate = rate_(q);
    }
    for (std::size_t rule = 0; rule < model_.algebraic_rules.size(); ++rule) {
      state_of(storage(system_.roles.unknown[rule]).value).rate = lowered_(model_.algebraic_rules[rule]);
    }
    for (const auto& [slot, extent] : extents_) {
      for (const auto& [reaction, weight] : extent.fluxes) state_of(slot).rate += weight * value_(reaction);
    }
  }

  Expr stored_initially(std::size_t q, expr::Rewriter& before) {
    const Expr given = system_.at(storage(q).given);
    const Expr stated = model_.quantities[q].initial.value_or(0);
    const Expr nominal = stated.is_number() ? given : select(is_nan(given), before(lowered_(stated)), given);
    return nominal * system_.at(storage(q).factor) * before(scale(q));
  }

  Expr lower_node(const Expr& original, const Operands& operands) {
    switch (original.op()) {
      case Op::variable: return value_(original.index());
      // Nothing changes before time 0, which only a delay can see.
      case Op::rate_of: return select(has_delays_ ? less(system_.at(slot::time), 0) : 0, 0, rate_of(operands[0]));
      case Op::delay: return delayed(operands[0], operands[1]);
      case Op::sqrt: return power_(operands[0], 0.5);
      case Op::pow: return power_(operands[0], exponent(operands[1]));
      default: return apply(original.op(), operands);
    }
  }

  Expr rate_of(const Expr& expression) {
    const auto moves = [&](Slot slot) { return slot == slot::time || is_state(slot); };
    const std::vector<expr::Gradient> gradient = expr::gradients({&expression, 1}, moves);
    Expr total;
    for (const auto& [slot, partial] : gradient.front()) {
      if (slot != slot::time && system_.states[state_in_.at(slot)].algebraic) {
        throw AnalysisError(
            fmt::format("{}: rateOf cannot be taken of '{}', which an algebraic rule or a fast reaction determines",
                        model_.file, system_.states[state_in_.at(slot)].id));
      }
      total += partial * (slot == slot::time ? 1 : rate_(quantity_in_.at(slot)));
    }
    return total;
  }

  /// The delay is pushed down to the slots, whose past the steps' own polynomials give exactly.
  Expr delayed(const Expr& expression, const Expr& lag) {
    if (++open_delays_ > deepest_delay)
      throw InputError(fmt::format("{}: a delayed value is defined through itself", model_.file));
    const Expr then = system_.at(slot::time) - lag;
    InitialHistory before(*this, then);
    expr::PartFinder reads_time = dependence_on_time();
    if (std::ranges::none_of(system_.lags, [&](const Expr& known) { return known.same(lag); }))
      system_.lags.push_back(lag);
    const Expr result = expr::substitution([&](Slot slot) {
      if (slot == slot::time) return then;
      const Expr present = system_.at(slot);
      const Expr early = before.of(present);
      if (system_.invariant[slot]) return reads_time(early) ? select(less(then, 0), early, present) : present;
      system_.remembered.insert(slot);
      return select(less(0, lag), select(less(then, 0), early, apply(Op::past, static_cast<double>(slot), then)),
                    present);
    })(expression);
    --open_delays_;
    // A negative lag has no value, since the future cannot be read.
    return select(less(lag, -lag_undershoot), NAN, result);
  }

  Expr exponent(const Expr& expression) {
    std::set<std::size_t> constants;
    const Expr number = stated_value(expression, constants, 0);
    if (!number.is_number()) return expression;
    system_.exponents.insert(constants.begin(), constants.end());
    return std::ranges::any_of(constants, [&](std::size_t q) { return adjustable_.contains(q); }) ? expression : number;
  }

  /// Returns a number if the expression follows from the stated values of `constants`, which it collects.
  Expr stated_value(const Expr& expression, std::set<std::size_t>& constants, int depth) {
    return expr::substitution([&](Slot slot) {
      const auto q = quantity_in(slot);
      if (!q || role(*q) != Role::constant || model_.quantities[*q].kind != Kind::parameter) return system_.at(slot);
      const auto& initial = model_.quantities[*q].initial;
      // One level of initial assignments covers the copies of parameters that some tools export.
      if (!initial || (!initial->is_number() && (depth > 0 || initial->op() != Op::variable))) return system_.at(slot);
      constants.insert(*q);
      if (initial->is_number()) return *initial;
      const auto& source = system_.storage[initial->index()];
      return source ? stated_value(system_.at(source->value), constants, depth + 1) : system_.at(slot);
    })(expression);
  }

  const model::Model& model_;
  const std::set<std::size_t>& adjustable_;
  System system_;
  bool has_delays_ = has_delays(*model_.graph);
  std::size_t open_delays_ = 0;
  std::map<Slot, std::size_t> quantity_in_;
  std::map<Slot, std::size_t> state_in_;
  std::map<Slot, FastExtent> extents_;
  /// By species: a stoichiometry, and the reaction that it is in.
  std::multimap<std::size_t, std::pair<Expr, std::size_t>> fluxes_;

  expr::Rewriter lowered_{
      [this](const Expr& original, const Operands& operands) { return lower_node(original, operands); }};
  Definitions value_{model_, [this](std::size_t q) { return define_value(q); }};
  Definitions rate_{model_, [this](std::size_t q) { return define_rate(q); }};
  InitialHistory at_zero_{*this, 0};
  SafePowers power_{[this](Slot slot) { return is_state(slot); }, [this](Slot slot) { return starts_negative(slot); }};
};

}  // namespace

System lower(const model::Model& model, const std::set<std::size_t>& adjustable) {
  return Lowering(model, adjustable).run();
}

}  // namespace propsynth::sim
