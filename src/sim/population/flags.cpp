#include "flags.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>

#include "propsynth/expr/rewrite.hpp"
#include "propsynth/model/expressions.hpp"
#include "propsynth/model/roles.hpp"

namespace propsynth::sim {
namespace {

using expr::Expr;
using expr::Op;
using model::Kind;
using model::Quantity;
using model::Role;

bool is_inequality(const Expr& part) { return part.op() == Op::less || part.op() == Op::less_equal; }
bool is_whole(const Expr& value) { return value.is_number() && value.number() == std::floor(value.number()); }

class Finder {
 public:
  explicit Finder(const model::Model& model) : model_(model), roles_(model::find_roles(model)) {
    for (const model::Event& event : model.events) {
      for (const model::Assignment& assignment : event.assignments)
        assigned_[assignment.target].push_back(assignment.value);
    }
    for (const model::Reaction& reaction : model.reactions) {
      for (const model::Participant& participant : reaction.participants)
        stoichiometries_[participant.species][reaction.quantity] += participant.stoichiometry;
    }
  }

  std::set<std::size_t> run() && {
    std::vector<Expr> laws = model::equations_of(model_);
    std::ranges::copy(model::event_expressions_of(model_), std::back_inserter(laws));
    for (const Expr& part : expr::parts_of(laws)) examine(part);
    for (const model::Event& event : model_.events) note_exact_test(event.trigger);
    for (const std::size_t q : model::with_rule_inputs(model_, expr::variables_in(tested_))) {
      if (is_clock(q) || (is_stepwise(q) && (is_counted(q) || is_binary(q)))) add(q);
    }
    // A flag that is copied from another quantity is only as exact as that is.
    while (!pending_.empty()) {
      const std::size_t q = pending_.back();
      pending_.pop_back();
      std::vector<Expr> values = assigned_[q];
      values.push_back(model_.quantities[q].initial.value_or(0));
      for (const Expr& value : values) {
        if (value.op() == Op::variable) note_exact_test(value);
      }
    }
    return std::move(found_);
  }

 private:
  void add(std::size_t q) {
    if (found_.insert(q).second) pending_.push_back(q);
  }

  void examine(const Expr& part) {
    if (part.op() == Op::select) note_exact_test(part.operand(0));
    if (part.op() == Op::floor) {
      tested_.push_back(part);
      for (const std::size_t q : stepwise_inputs(part.operand(0))) {
        if (is_whole(start_of(q))) add(q);
      }
    }
    if (part.op() != Op::equal && !is_inequality(part)) return;
    tested_.push_back(part);
    for (const std::size_t side : {0, 1}) {
      const Expr compared = part.operand(side);
      if (part.op() == Op::equal) {
        note_exact_test(compared);
      } else if (compared.op() == Op::variable &&
                 (is_stage(compared.index(), part.operand(1 - side)) || asks_if_on(part, side))) {
        add(compared.index());
      }
    }
  }

  /// Marks the stepwise inputs of a truth value, or of one side of an equality, since a spread would change the result.
  void note_exact_test(const Expr& value) {
    tested_.push_back(value);
    for (const std::size_t q : stepwise_inputs(value)) add(q);
  }

  /// The quantities whose values pass into an expression, and none if any of them moves. What a nested condition reads
  /// does not pass, so a species behind a threshold stays an amount.
  std::vector<std::size_t> stepwise_inputs(const Expr& expression) {
    std::vector<std::size_t> inputs;
    std::unordered_set<expr::NodeId> seen;
    for (std::vector<Expr> pending{expression}; !pending.empty();) {
      const Expr part = pending.back();
      pending.pop_back();
      const bool is_test = is_inequality(part) || part.op() == Op::equal || part.op() == Op::floor;
      if (part.is_number() || is_test || !seen.insert(part.id()).second) continue;
      for (std::size_t i = part.op() == Op::select ? 1 : 0; i < arity(part.op()); ++i)
        pending.push_back(part.operand(i));
      if (part.op() != Op::variable) continue;
      if (const std::optional<Expr>& rule = model_.quantities[part.index()].rule) {
        pending.push_back(*rule);
      } else if (is_stepwise(part.index())) {
        inputs.push_back(part.index());
      } else {
        return {};
      }
    }
    return inputs;
  }

  /// A quantity's rate of change up to a positive factor, which is a number if the rate is constant.
  Expr rate_of(std::size_t q) {
    if (const std::optional<Expr>& rate = model_.quantities[q].rate) return stated_(*rate);
    Expr flux;
    for (const auto& [reaction, change] : stoichiometries_[q]) flux += stated_(change * model_.symbol(reaction));
    return flux;
  }
  Expr start_of(std::size_t q) { return stated_(model_.quantities[q].initial.value_or(0)); }

  /// Whether a quantity changes only by events, or never.
  bool is_stepwise(std::size_t q) {
    return roles_.of[q] <= Role::discrete || (roles_.of[q] == Role::differential && rate_of(q).is(0));
  }
  bool is_clock(std::size_t q) {
    return roles_.of[q] == Role::differential && rate_of(q).is_number() && !is_stepwise(q);
  }

  bool is_counted(std::size_t q) {
    return std::ranges::any_of(expr::parts_of(assigned_[q]), [&](const Expr& part) {
      return (part.op() == Op::add || part.op() == Op::subtract) &&
             (part.operand(0).same(model_.symbol(q)) || part.operand(1).same(model_.symbol(q))) &&
             !stepwise_inputs(part).empty();
    });
  }

  /// Whether events assign it, and it starts from and is given only values that pass a test.
  bool takes_only(std::size_t q, bool (*passes)(const Expr&)) {
    return !assigned_[q].empty() && passes(start_of(q)) &&
           std::ranges::all_of(assigned_[q], [&](const Expr& value) { return passes(stated_(value)); });
  }
  /// Whether a quantity is only ever 0 or 1, so that any comparison reads it as a truth value.
  bool is_binary(std::size_t q) {
    return takes_only(q, [](const Expr& value) { return value.is(0) || value.is(1); });
  }
  /// Whether a quantity steps through whole numbers and is compared with the first, as in `stage >= 2`.
  bool is_stage(std::size_t q, const Expr& level) {
    return is_stepwise(q) && takes_only(q, is_whole) && stated_(level).is(start_of(q).number());
  }

  /// Whether a test is `on >= 1` or `on < 1`, for a constant `on` that is 1.
  bool asks_if_on(const Expr& test, std::size_t side) {
    const std::size_t q = test.operand(side).index();
    return test.op() == (side == 0 ? Op::less : Op::less_equal) && test.operand(1 - side).is(1) &&
           roles_.of[q] == Role::constant && start_of(q).is(1);
  }

  const model::Model& model_;
  model::Roles roles_;
  std::map<std::size_t, std::vector<Expr>> assigned_;
  std::map<std::size_t, std::map<std::size_t, Expr>> stoichiometries_;  ///< By species, and then by reaction.
  std::vector<Expr> tested_;
  std::set<std::size_t> found_;
  std::vector<std::size_t> pending_;

  /// Puts in the rules, and the values that the model states for its constants other than species.
  expr::Rewriter stated_ = expr::substitution([this](std::size_t q) {
    const Quantity& quantity = model_.quantities[q];
    if (quantity.rule) return stated_(*quantity.rule);
    const bool is_fixed = roles_.of[q] == Role::constant && quantity.kind != Kind::species;
    return is_fixed ? stated_(quantity.initial.value_or(1)) : model_.symbol(q);
  });
};

}  // namespace

std::set<std::size_t> flags_counters_and_clocks(const model::Model& model) { return Finder(model).run(); }

}  // namespace propsynth::sim
