#include "colours.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

#include "propsynth/expr/rewrite.hpp"
#include "propsynth/model/expressions.hpp"
#include "propsynth/model/identity.hpp"
#include "propsynth/model/uniform.hpp"

namespace propsynth::model {
namespace {

Colour colour_of_number(double value) { return mixed(0, std::bit_cast<Colour>(value)); }

/// A round hashes each expression from its variables up, and then hands each variable the places where it is read.
/// Sums gather those, so that the order of the file plays no part.
class Refinement {
 public:
  Refinement(const Model& model, std::span<const Expr> parts, const std::vector<Colour>& colours)
      : model_(model), parts_(parts), colours_(colours), below_(model.graph->size()), above_(model.graph->size()) {}

  std::vector<Colour> run() && {
    for (const Expr& part : parts_) {
      Colour& own = below_[part.id()] = part.op() == expr::Op::variable ? colours_[part.index()] : 0;
      for (std::size_t i = 0; i < arity(part.op()); ++i) own += mixed(place(part, i), colour(part.operand(i)));
    }
    for (std::size_t q = 0; q < colours_.size(); ++q) define(q);
    for (const Reaction& reaction : model_.reactions) {
      for (const auto& [species, stoichiometry] : reaction.participants)
        relate("participant", {model_.symbol(reaction.quantity), model_.symbol(species), stoichiometry});
    }
    for (const Expr& rule : model_.algebraic_rules) relate("algebraic", {rule});
    for (const Event& event : model_.events) {
      for (const auto& [target, value] : event.assignments)
        relate("event", {model_.symbol(target), value, event.trigger, event.delay.value_or(0)});
    }
    for (const Expr& part : parts_ | std::views::reverse) {
      for (std::size_t i = 0; i < arity(part.op()); ++i)
        hand(part.operand(i), mixed(mixed(above_[part.id()], below_[part.id()]), place(part, i)));
    }
    std::vector<Colour> refined;
    for (std::size_t q = 0; q < colours_.size(); ++q)
      refined.push_back(mixed(colours_[q], above_[model_.symbol(q).id()]));
    return refined;
  }

 private:
  static Colour place(const Expr& part, std::size_t operand) {
    const bool commutes = part.op() == expr::Op::add || part.op() == expr::Op::multiply;
    return mixed(static_cast<Colour>(part.op()), commutes ? 0 : operand);
  }

  [[nodiscard]] Colour colour(const Expr& part) const {
    if (part.is_number()) return colour_of_number(part.number());
    return part.op() == expr::Op::variable ? colours_[part.index()] : below_[part.id()];
  }

  void hand(const Expr& part, Colour context) {
    if (!part.is_number()) above_[part.id()] += context;
  }

  void relate(std::string_view relation, std::initializer_list<Expr> members) {
    Colour whole = colour_of(relation);
    for (const Expr& member : members) whole = mixed(whole, colour(member));
    for (const auto& [i, member] : std::views::enumerate(members)) hand(member, mixed(whole, i));
  }

  void define(std::size_t q) {
    const Quantity& quantity = model_.quantities[q];
    if (quantity.rule) relate("rule", {model_.symbol(q), *quantity.rule});
    if (quantity.rate) relate("rate", {model_.symbol(q), *quantity.rate});
    if (quantity.initial_is_assigned) relate("initial", {model_.symbol(q), quantity.initial.value_or(0)});
    if (quantity.kind == Kind::species) relate("in", {model_.symbol(q), model_.symbol(quantity.compartment)});
  }

  const Model& model_;
  std::span<const Expr> parts_;
  const std::vector<Colour>& colours_;
  std::vector<Colour> below_;  ///< By node.
  std::vector<Colour> above_;
};

}  // namespace

Colour mixed(Colour first, Colour second) { return scrambled(first * 0x9e3779b97f4a7c15U + second + 1); }

Colour colour_of(std::string_view text) {
  return std::ranges::fold_left(text, Colour{0}, [](Colour sum, unsigned char c) { return mixed(sum, c); });
}

std::vector<Colour> colours_of(const Model& model, const std::vector<Colour>& labels, int rounds, bool reads_values) {
  std::vector<Expr> roots = event_expressions_of(model);
  roots.append_range(model.algebraic_rules);
  std::vector<Colour> colours;
  for (const Quantity& quantity : model.quantities) {
    roots.append_range(std::array{quantity.rule.value_or(0), quantity.rate.value_or(0),
                                  quantity.initial_is_assigned ? quantity.initial.value_or(0) : 0});
    colours.push_back(mixed(colour_of(kind_names.at(static_cast<std::size_t>(quantity.kind))),
                            reads_values ? colour_of_number(stated_value(quantity).value_or(0)) : 0));
  }
  for (const Reaction& reaction : model.reactions)
    roots.append_range(std::views::transform(reaction.participants, &Participant::stoichiometry));
  const std::vector<Expr> parts = expr::parts_of(roots);
  for (int round = 0;; ++round) {
    for (const auto& [colour, label] : std::views::zip(colours, labels)) colour = label != 0 ? label : colour;
    if (round == rounds) return colours;
    colours = Refinement(model, parts, colours).run();
  }
}

}  // namespace propsynth::model
