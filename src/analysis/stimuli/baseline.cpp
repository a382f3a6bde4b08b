#include "baseline.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "propsynth/expr/rewrite.hpp"
#include "propsynth/features/curve.hpp"
#include "propsynth/model/select.hpp"

namespace propsynth::analysis {
namespace {

/// A multiple of a power of one quantity.
struct Monomial {
  std::size_t quantity = 0;
  double coefficient = 1;
  double power = 1;
};

/// Reads characteristic levels off the laws, with the constants that are not zero put in as numbers.
class LevelReader {
 public:
  explicit LevelReader(const Baseline& baseline) : baseline_(baseline) {}

  std::vector<CharacteristicLevels> run() && {
    const model::Model& model = baseline_.model;
    std::vector<expr::Expr> laws;
    for (const model::Quantity& quantity : model.quantities) {
      laws.push_back(
          expanded_(quantity.kind == model::Kind::reaction ? quantity.rule.value_or(0) : quantity.rate.value_or(0)));
    }
    for (const model::Event& event : model.events) laws.push_back(expanded_(event.trigger));
    for (const expr::Expr& part : expr::parts_of(laws)) {
      if (const std::optional<Monomial> found = combine(part)) monomials_[part.id()] = *found;
      if (part.op() == expr::Op::add && (has_fixed_term(part.operand(0)) || has_fixed_term(part.operand(1))))
        with_fixed_term_.insert(part.id());
      if (arity(part.op()) == 2)
        std::ranges::for_each(std::array{0UZ, 1UZ}, [&](std::size_t side) { note(part, side); });
    }
    for (auto& [q, halves] : halves_) levels_[q].half = features::median(std::move(halves));
    return std::move(levels_);
  }

 private:
  [[nodiscard]] std::optional<Monomial> monomial(const expr::Expr& part) const {
    const auto found = part.is_number() ? monomials_.end() : monomials_.find(part.id());
    return found == monomials_.end() ? std::nullopt : std::optional(found->second);
  }

  [[nodiscard]] std::optional<Monomial> combine(const expr::Expr& part) const {
    using enum expr::Op;
    if (part.op() == variable) return Monomial{part.index()};
    if (part.op() != multiply && part.op() != divide && part.op() != pow) return std::nullopt;
    const std::optional<Monomial> left = monomial(part.operand(0));
    const std::optional<Monomial> right = monomial(part.operand(1));
    if (!left && !right) return std::nullopt;
    // A number is the 0th power of the other side's quantity.
    const std::size_t q = left.value_or(right.value_or(Monomial{})).quantity;
    const auto side = [&](const std::optional<Monomial>& known, std::size_t i) {
      return known || !part.operand(i).is_number() ? known : Monomial{q, part.operand(i).number(), 0};
    };
    const auto [a, b] = std::pair(side(left, 0), side(right, 1));
    if (!a || !b || b->quantity != q || (part.op() == pow && right)) return std::nullopt;
    const double power = part.op() == pow      ? a->power * b->coefficient
                         : part.op() == divide ? a->power - b->power
                                               : a->power + b->power;
    return Monomial{q, expr::evaluate(part.op(), a->coefficient, b->coefficient), power};
  }

  /// As the denominator 1 + x/K + y/L has.
  bool has_fixed_term(const expr::Expr& sum) { return !varies_(sum) || with_fixed_term_.contains(sum.id()); }

  void note(const expr::Expr& part, std::size_t side) {
    using enum expr::Op;
    const std::optional<Monomial> term = monomial(part.operand(side));
    const expr::Expr other = part.operand(1 - side);
    if (!term || monomial(other)) return;
    const double level = std::pow(std::abs(at_start_(other).number() / term->coefficient), 1 / term->power);
    if (!std::isnormal(level)) return;
    CharacteristicLevels& own = levels_[term->quantity];
    if (part.op() == equal && !own.exact) own.exact = level;
    if (part.op() == subtract && side == 1 && other.is_number()) own.ceiling = std::min(own.ceiling, level);
    // Where other terms vary, a sum is a balance of fluxes, and its level is only that of the moment.
    if ((part.op() == add && has_fixed_term(other)) || part.op() == less || part.op() == less_equal)
      halves_[term->quantity].push_back(level);
  }

  const Baseline& baseline_;
  std::vector<CharacteristicLevels> levels_{baseline_.starts.size()};
  std::map<expr::NodeId, Monomial> monomials_;
  std::set<expr::NodeId> with_fixed_term_;
  std::map<std::size_t, std::vector<double>> halves_;
  expr::PartFinder varies_ = expr::dependence_on([this](std::size_t q) { return baseline_.roles.varies[q]; });
  expr::Rewriter at_start_ = expr::substitution([this](std::size_t q) { return baseline_.starts[q]; });
  expr::Rewriter expanded_ = expr::substitution([this](std::size_t q) -> expr::Expr {
    const model::Quantity& quantity = baseline_.model.quantities[q];
    if (quantity.rule) return expanded_(*quantity.rule);
    const bool is_fixed =
        !baseline_.roles.varies[q] && quantity.kind != model::Kind::species && baseline_.starts[q] != 0;
    return is_fixed ? baseline_.starts[q] : baseline_.model.symbol(q);
  });
};

/// The ids that the user gives a value to, at the start or later.
std::vector<std::string> decided_ids(const sim::Protocol& population) {
  std::vector<std::string> ids;
  for (const sim::Values* values : {&population.set, &population.clamp, &population.before})
    ids.append_range(std::views::keys(*values));
  for (const auto& [id, spread] : population.spreads) {
    if (bounds_of(spread) != nullptr) ids.push_back(id);
  }
  ids.append_range(std::views::transform(population.at, &sim::TimedChange::id));
  return ids;
}

}  // namespace

Baseline::Baseline(const model::Model& studied, const sim::Engine& engine, const sim::Protocol& protocol,
                   const StimulusOptions& options)
    : model(studied), population(protocol), roles(find_roles(studied)), activity(studied) {
  const std::vector<std::string> ids(
      std::from_range, model.quantities | std::views::drop(1) | std::views::transform(&model::Quantity::id));
  starts = engine.draws({}, ids);
  starts.insert(starts.begin(), 0);
  for (const auto& [q, quantity] : std::views::enumerate(model.quantities)) {
    const bool has_value = quantity.kind == model::Kind::species || quantity.kind == model::Kind::parameter;
    is_free.push_back(has_value && roles.of[q] < model::Role::algebraic && options.may_set(quantity.id));
    if (starts[q] != 0 || roles.of[q] == model::Role::algebraic) activity.seed(q);
  }
  for (const std::string& given : decided_ids(population)) {
    const std::size_t q = observable(model, given).quantity;
    is_free[q] = false;
    if (!population.clamp.contains(given) && !population.set.contains(given)) activity.seed(q);
  }
  for (const sim::TimedChange& change : population.at) activity.seed(observable(model, change.id).quantity);
  std::vector<std::size_t> rates(std::from_range, std::views::transform(model.reactions, &model::Reaction::quantity));
  for (const model::Quantity& quantity : model.quantities)
    rates.append_range(expr::variables_in(quantity.rate.value_or(0)));
  is_read.resize(starts.size());
  for (const std::size_t q : with_rule_inputs(model, std::move(rates))) is_read[q] = true;
  levels = LevelReader(*this).run();
}

std::vector<double> peaks_along(const sim::Engine& engine, const Baseline& baseline,
                                std::span<const std::size_t> quantities, double time) {
  constexpr std::size_t enough_steps = 600;
  sim::Exploration exploration{.horizon = time, .most_steps = enough_steps};
  for (const std::size_t q : quantities) exploration.columns.push_back(baseline.id(q));
  std::vector<double> peaks(baseline.starts.size());
  if (quantities.empty()) return peaks;
  for (const auto& [q, curve] : std::views::zip(quantities, engine.explore(exploration).curves))
    peaks[q] = std::max(features::hull(std::span(curve).first(features::finite_length(curve))).magnitude(), 0.0);
  return peaks;
}

}  // namespace propsynth::analysis
