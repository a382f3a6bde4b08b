// Not every minus sign in a reversible law is the backward reaction: X - 1 counts pairs, and Total - X is what is left.
// A negative term is the backward reaction if it needs a product, and does without a reactant.
#include "directions.hpp"

#include <fmt/format.h>

#include <map>

#include "propsynth/error.hpp"
#include "signs.hpp"
#include "terms.hpp"

namespace propsynth::sim {
namespace {

using expr::Op;
using Factor = Term::Factor;
using Terms = std::vector<Term>;

/// Bounds the work on a law of many nested sums and choices.
constexpr int most_expansions = 64;

/// The values of the species that a reaction changes, or would change but for their being held.
struct Sides {
  Sides(const model::Reaction& reaction, const System& system, const Population& population, Counting& counting) {
    SignTester survey(counting, population, {});
    std::map<std::size_t, Expr> net;
    std::set<std::size_t> made;
    for (const auto& [q, stoichiometry] : reaction.participants) {
      net[q] += counting.of_model(stoichiometry);
      if (survey(counting.of_model(stoichiometry)).positive) made.insert(q);
    }
    for (const auto& [q, change] : net) {
      const Expr value = counting(system.values[q]);
      const Signs signs = survey(change);
      if (signs.are_none() || value.is_number()) continue;
      const bool is_counted = system.roles.of[q] == model::Role::differential;
      (made.contains(q) ? products : reactants).push_back(value);
      if (!is_counted) held.push_back(value);
      makes_molecules |= is_counted && signs.positive;
    }
  }

  [[nodiscard]] bool has(const Expr& part) const { return is_among(part, reactants) || is_among(part, products); }

  std::vector<Expr> reactants;
  std::vector<Expr> products;  ///< A species on both sides is here, since the backward reaction needs it.
  std::vector<Expr> held;
  bool makes_molecules = false;
};

bool reads(const Expr& expression, const std::function<bool(const Expr&)>& wanted) {
  return std::ranges::any_of(expr::parts_of({&expression, 1}), wanted);
}

bool reads_any(const Expr& expression, const std::vector<Expr>& species) {
  return reads(expression, [&](const Expr& part) { return is_among(part, species); });
}

class Splitter {
 public:
  Splitter(const model::Reaction& reaction, const System& system, const Population& population, Counting& counting)
      : counting_(counting),
        is_declared_(reaction.reversible == model::Reversible::declared),
        sides_(reaction, system, population, counting),
        survey_(counting, population, sides_.held) {}

  std::optional<Directions> split(const Expr& law) {
    Terms terms;
    expand(Term().times(law, is_atom_), false, terms);
    Directions result;
    for (const Term& term : terms) {
      if (is_backward(term, terms)) {
        result.backward -= term.value();
      } else {
        result.forward += term.value();
      }
    }
    const bool is_split = !result.backward.is(0);
    if (std::ranges::any_of(terms, [&](const Term& term) { return hides_a_reversal(term, is_split); }))
      return std::nullopt;
    if (!is_split) return Directions{law};
    if (!survey_(result.forward).negative && !survey_(result.backward).negative) return result;
    // Where a limit is overstepped, its term counts for the other direction, which keeps the net rate.
    return Directions{max(0, result.forward) + max(0, -result.backward),
                      max(0, result.backward) + max(0, -result.forward)};
  }

 private:
  /// How sure it is that a sum holds both directions.
  enum class Evidence { none, limit, negative_term, opposed_terms };

  [[nodiscard]] bool reads_species(const Expr& expression) const {
    return reads(expression, [&](const Expr& part) {
      return sides_.has(part) || (part.op() == Op::variable && counting_.is_count(part.index()));
    });
  }

  /// The rest is left out because it may be 0 at first, or at all times but those of a pulse.
  [[nodiscard]] Term species_part(const Term& term) const {
    Term part{.factors = term.factors, .condition = reads_species(term.condition) ? term.condition : 1};
    std::erase_if(part.factors, [&](const Factor& factor) { return !reads_species(factor.base); });
    return part;
  }

  bool changes_sign(const Term& term) { return survey_(species_part(term).value()).are_mixed(); }

  /// A factor of either sign is taken to be written the way round that makes it positive.
  bool is_negative(const Term& term) {
    bool negative = term.number < 0;
    for (const auto& [base, power] : term.factors) {
      const Signs signs = survey_(base);
      negative ^= power % 2 != 0 && signs.negative && !signs.positive;
    }
    return negative;
  }

  bool needs(const Term& term, const Expr& species) {
    return std::ranges::any_of(term.factors, [&](const Factor& factor) {
      return factor.power > 0 && reads_any(factor.base, {species}) &&
             survey_.without({species}, factor.base).are_none();
    });
  }

  /// Those that no positive term does without.
  std::vector<Expr> needed_reactants(const Terms& terms) {
    std::vector<Expr> needed;
    for (const Expr& reactant : sides_.reactants) {
      if (std::ranges::all_of(terms, [&](const Term& term) { return is_negative(term) || needs(term, reactant); }))
        needed.push_back(reactant);
    }
    return needed;
  }

  bool spares_a_reactant(const Term& term, const Terms& terms) {
    return std::ranges::any_of(needed_reactants(terms), [&](const Expr& reactant) { return !needs(term, reactant); });
  }

  bool is_backward(const Term& term, const Terms& terms) {
    if (!is_negative(term)) return false;
    if (spares_a_reactant(term, terms)) {
      // A product may be written as part of a pool, or as what is left of a total, which then changes sign.
      const auto has_product = [&](const Factor& factor) {
        return factor.power > 0 && reads_any(factor.base, sides_.products);
      };
      return !sides_.makes_molecules || std::ranges::any_of(term.factors, has_product) || changes_sign(term);
    }
    return needed_reactants(terms).empty() &&
           std::ranges::any_of(sides_.products, [&](const Expr& product) { return needs(term, product); });
  }

  /// Whether it is like X - 1, Total - X or 1 - X/K, and so has a summand with no rate constant.
  [[nodiscard]] bool is_limit(const Factor& factor) const {
    return is_sum(factor.base) && factor.power == 1 &&
           std::ranges::any_of(summands_of(factor.base, is_atom_), [&](const Expr& summand) {
             return summand.is_number() || sides_.has(summand.op() == Op::negate ? summand.operand(0) : summand);
           });
  }

  Evidence evidence_in(const Term& term, const Factor& sum, bool is_nested) {
    const Terms parts = term.multiplied_out(sum, is_atom_);
    Terms backward;
    std::ranges::copy_if(parts, std::back_inserter(backward),
                         [&](const Term& part) { return is_backward(part, parts); });
    if (backward.empty()) return Evidence::none;
    if (std::ranges::any_of(backward, [&](const Term& part) { return spares_a_reactant(part, parts); }))
      return Evidence::opposed_terms;
    if (is_nested) return Evidence::none;
    if (is_limit(sum)) return is_declared_ && changes_sign(term) ? Evidence::limit : Evidence::none;
    return is_declared_ || changes_sign(term) ? Evidence::negative_term : Evidence::none;
  }

  /// Multiplies out only what parts the directions. A term `is_nested` if they have been parted further out.
  void expand(const Term& term, bool is_nested, Terms& terms) {
    const Factor* parting = nullptr;
    const Factor* enclosing = nullptr;  // A choice or a sum that may have a difference within it.
    Evidence best = Evidence::none;
    for (const Factor& factor : term.factors) {
      if (factor.power != 1 || sides_.has(factor.base) || !reads_species(factor.base)) continue;
      if (factor.base.op() == Op::select) {
        // The branch that the nominal constants leave out may be taken after an event.
        if (!reads_species(factor.base.operand(0)) || changes_sign(term)) enclosing = &factor;
      } else if (is_sum(factor.base)) {
        if (const Evidence evidence = evidence_in(term, factor, is_nested); evidence > best) {
          best = evidence;
          parting = &factor;
        }
        const auto has_either_sign = [&](const Term& part) { return changes_sign(part); };
        if (changes_sign(term) && std::ranges::any_of(Term().multiplied_out(factor, is_atom_), has_either_sign))
          enclosing = &factor;
      }
    }
    const Factor* chosen = parting != nullptr ? parting : enclosing;
    if (chosen == nullptr || expansions_left_-- <= 0) return terms.push_back(term);
    for (const Term& part : term.multiplied_out(*chosen, is_atom_))
      expand(part, is_nested || parting != nullptr, terms);
  }

  /// Whether it is like log(A/B), which weighs reactants against products.
  bool is_driving_force(const Expr& factor) {
    if (!reads_any(factor, sides_.reactants) || !reads_any(factor, sides_.products)) return false;
    return !survey_.without(sides_.reactants, factor).are_mixed();
  }

  /// A limit is no reversal, since a run mostly stays within it. One that does not is stopped when it gets there.
  bool hides_a_reversal(const Term& term, bool is_split) {
    const bool is_mixed = changes_sign(term);
    return std::ranges::any_of(term.factors, [&](const Factor& factor) {
      const Expr& base = factor.base;
      if (factor.power % 2 == 0 || sides_.has(base) || !survey_(base).are_mixed()) return false;
      if (!reads_species(base)) return is_declared_ && !is_sum(base);
      if (!is_mixed) return false;
      return is_driving_force(base) || (is_declared_ && !is_limit(factor) && !(is_split && is_sum(base)));
    });
  }

  const Counting& counting_;
  bool is_declared_;
  Sides sides_;
  SignTester survey_;
  Term::IsAtom is_atom_ = [this](const Expr& part) { return sides_.has(part); };
  int expansions_left_ = most_expansions;
};

/// Most laws of a large model have no minus sign, and are spared the survey.
bool may_be_negative(const Expr& law, const Population& population) {
  const auto is_below_zero = [](const Expr& operand) { return operand.is_number() && operand.number() < 0; };
  return is_below_zero(law) || reads(law, [&](const Expr& part) {
           switch (part.op()) {
             case Op::variable: return population.nominal_start(part.index()) < 0;
             case Op::add:
             case Op::multiply:
             case Op::divide: return is_below_zero(part.operand(0)) || is_below_zero(part.operand(1));
             default: return true;
           }
         });
}

}  // namespace

Directions directions_of(const model::Reaction& reaction, const Expr& law, const CompiledModel& compiled,
                         const Population& population, Counting& counting) {
  if (reaction.reversible == model::Reversible::no || !may_be_negative(law, population)) return {law};
  if (const auto directions = Splitter(reaction, compiled.system, population, counting).split(law)) return *directions;
  throw AnalysisError(
      fmt::format(
          "{}: the rate of the reversible reaction {} can be negative, but is not a forward rate less a backward one; "
          "split "
          "the reaction into one for each direction, mark it reversible=\"false\" if it has only one, or simulate it "
          "deterministically",
          compiled.model.file, compiled.model.quantities[reaction.quantity].id),
      {{Setting::engine, "ode"}});
}

}  // namespace propsynth::sim
