#include "activity.hpp"

#include <algorithm>
#include <ranges>

#include "propsynth/expr/rewrite.hpp"
#include "propsynth/model/expressions.hpp"

namespace propsynth::analysis {

/// Each node of the model's graph is a gate, and more gates follow those.
class Activity::Builder {
 public:
  Builder(const model::Model& model, Activity& activity) : users_(activity.gates_->users), needs_(activity.needs_) {
    users_.resize(model.graph->size());
    needs_.assign(model.graph->size(), 1);
    always_ = add_gate(1, {});
    never_ = add_gate(1, {});
    std::vector<expr::Expr> roots = equations_of(model);
    roots.append_range(event_expressions_of(model));
    for (const expr::Expr& part : expr::parts_of(roots)) connect(source_of(part), part.id());

    for (const auto& [q, quantity] : std::views::enumerate(model.quantities)) {
      const std::size_t own = activity.gates_->of_quantity.emplace_back(model.symbol(q).id());
      connect(gate(quantity.rule.value_or(quantity.initial_is_assigned ? quantity.initial.value_or(0) : 0)), own);
      connect(gate(quantity.rate.value_or(0)), own);
    }
    connect(always_, gate(model.time()));
    for (const model::Reaction& reaction : model.reactions) {
      for (const model::Participant& participant : reaction.participants) {
        if (model.quantities[participant.species].reacts())
          connect(gate(model.symbol(reaction.quantity)), gate(model.symbol(participant.species)));
      }
    }
    for (const model::Event& event : model.events) {
      for (const auto& [target, value] : event.assignments)
        connect(add_gate(2, {gate(event.trigger), gate(value)}), gate(model.symbol(target)));
    }
    activity.feed(always_);
  }

 private:
  [[nodiscard]] std::size_t gate(const expr::Expr& part) const {
    return part.is(0) ? never_ : part.is_number() ? always_ : part.id();
  }
  void connect(std::size_t from, std::size_t to) { users_[from].push_back(to); }

  std::size_t add_gate(std::uint8_t needs, std::initializer_list<std::size_t> inputs) {
    users_.emplace_back();
    needs_.push_back(needs);
    for (const std::size_t input : inputs) connect(input, needs_.size() - 1);
    return needs_.size() - 1;
  }

  std::size_t source_of(const expr::Expr& part) {
    using enum expr::Op;
    const auto operand = [&](std::size_t i) { return gate(part.operand(i)); };
    const auto is_positive = [&](std::size_t i) { return part.operand(i).is_number() && part.operand(i).number() > 0; };
    switch (part.op()) {
      case variable: return never_;
      case multiply: return add_gate(2, {operand(0), operand(1)});
      case add:
      case subtract:
      case min:
      case max: return add_gate(1, {operand(0), operand(1)});
      case select: return add_gate(1, {add_gate(2, {operand(0), operand(1)}), operand(2)});
      case less: return operand(1) == never_ ? operand(0) : operand(1);
      case less_equal: return is_positive(0) ? operand(1) : always_;
      case equal: return is_positive(0) ? operand(1) : is_positive(1) ? operand(0) : always_;
      case divide:
      case pow:
      case delay:
      case rate_of: return operand(0);
      default: return expr::evaluate(part.op(), 0) == 0 ? operand(0) : always_;
    }
  }

  std::vector<std::vector<std::size_t>>& users_;
  std::vector<std::uint8_t>& needs_;
  std::size_t always_ = 0;
  std::size_t never_ = 0;
};

Activity::Activity(const model::Model& model) { const Builder builder(model, *this); }

void Activity::feed(std::size_t gate) {
  for (std::vector pending{gate}; !pending.empty();) {
    const std::size_t next = pending.back();
    pending.pop_back();
    if (needs_[next] == 0) continue;
    if (--needs_[next] == 0) pending.append_range(gates_->users[next]);
  }
}

std::size_t Activity::extent() const { return std::ranges::count(needs_, 0); }

}  // namespace propsynth::analysis
