#include "propsynth/model/roles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <unordered_set>

#include "propsynth/error.hpp"
#include "propsynth/expr/rewrite.hpp"

namespace propsynth::model {
namespace {

/// Gives each algebraic rule its own unknown, by augmenting paths.
class Matching {
 public:
  Matching(const Model& model, const std::vector<Role>& roles) {
    for (const Expr& rule : model.algebraic_rules) {
      std::vector<std::size_t> open = with_rule_inputs(model, expr::variables_in(rule));
      std::erase_if(open, [&](std::size_t q) { return roles[q] > Role::discrete || model.quantities[q].constant; });
      // Old levels cannot mark a constant; a quantity that was given no value is the likeliest unknown.
      std::ranges::stable_sort(
          open, {}, [&](std::size_t q) { return std::pair(roles[q], model.quantities[q].initial.has_value()); });
      candidates_.push_back(std::move(open));
    }
    unknown_.resize(candidates_.size());
    for (std::size_t rule = 0; rule < candidates_.size(); ++rule) {
      tried_.clear();
      if (!assign(rule)) {
        throw AnalysisError(
            fmt::format("{}: the model is overdetermined: algebraic rule {} has no quantity left to determine",
                        model.file, rule + 1));
      }
    }
  }

  [[nodiscard]] const std::vector<std::size_t>& unknown() const { return unknown_; }

 private:
  bool assign(std::size_t rule) {
    for (const std::size_t candidate : candidates_[rule]) {
      if (!tried_.insert(candidate).second) continue;
      if (rule_of_.contains(candidate) && !assign(rule_of_[candidate])) continue;
      rule_of_[candidate] = rule;
      unknown_[rule] = candidate;
      return true;
    }
    return false;
  }

  std::vector<std::vector<std::size_t>> candidates_;
  std::vector<std::size_t> unknown_;
  std::unordered_map<std::size_t, std::size_t> rule_of_;
  std::unordered_set<std::size_t> tried_;
};

std::vector<bool> find_varying(const Model& model, const std::vector<Role>& roles) {
  std::vector<std::vector<std::size_t>> followers(roles.size());
  std::vector<std::size_t> pending;
  for (std::size_t q = 0; q < roles.size(); ++q) {
    const Quantity& quantity = model.quantities[q];
    if (quantity.rule) {
      for (const std::size_t input : expr::variables_in(*quantity.rule)) followers[input].push_back(q);
    } else if (roles[q] != Role::constant) {
      pending.push_back(q);
    } else if (quantity.kind == Kind::species && !quantity.is_amount) {
      followers[quantity.compartment].push_back(q);
    }
  }
  std::vector<bool> varies(roles.size());
  while (!pending.empty()) {
    const std::size_t q = pending.back();
    pending.pop_back();
    if (!varies[q]) pending.insert(pending.end(), followers[q].begin(), followers[q].end());
    varies[q] = true;
  }
  return varies;
}

}  // namespace

Roles find_roles(const Model& model) {
  std::vector<Role> roles(model.quantities.size(), Role::constant);
  for (const Event& event : model.events) {
    for (const Assignment& assignment : event.assignments) roles[assignment.target] = Role::discrete;
  }
  for (const Reaction& reaction : model.reactions) {
    for (const Participant& participant : reaction.participants) {
      if (model.quantities[participant.species].reacts()) roles[participant.species] = Role::differential;
    }
  }
  for (std::size_t q = 0; q < roles.size(); ++q) {
    if (model.quantities[q].rate) roles[q] = Role::differential;
    if (model.quantities[q].rule) roles[q] = Role::derived;
  }
  roles[0] = Role::time;

  std::vector<std::size_t> unknown = Matching(model, roles).unknown();
  for (const std::size_t q : unknown) roles[q] = Role::algebraic;
  std::vector<bool> varies = find_varying(model, roles);
  return {std::move(roles), std::move(unknown), std::move(varies)};
}

std::vector<std::size_t> with_rule_inputs(const Model& model, std::vector<std::size_t> roots) {
  std::unordered_set<std::size_t> seen(roots.begin(), roots.end());
  for (std::size_t next = 0; next < roots.size(); ++next) {
    for (const std::size_t input : expr::variables_in(model.quantities[roots[next]].rule.value_or(0))) {
      if (seen.insert(input).second) roots.push_back(input);
    }
  }
  return roots;
}

std::vector<bool> acting_on(const Model& model, std::vector<std::size_t> roots) {
  std::vector<std::vector<Expr>> causes(model.quantities.size());
  for (const auto& [own, quantity] : std::views::zip(causes, model.quantities)) {
    own = {quantity.rule.value_or(quantity.initial.value_or(0)), quantity.rate.value_or(0), quantity.conversion};
    if (quantity.kind == Kind::species) own.push_back(model.symbol(quantity.compartment));
  }
  for (const Reaction& reaction : model.reactions) {
    for (const auto& [species, stoichiometry] : reaction.participants) {
      if (model.quantities[species].reacts())
        causes[species].append_range(std::array{model.symbol(reaction.quantity), stoichiometry});
    }
  }
  for (const Event& event : model.events) {
    for (const auto& [target, value] : event.assignments)
      causes[target].append_range(
          std::array{value, event.trigger, event.delay.value_or(0), event.priority.value_or(0)});
  }
  for (const std::size_t q : find_roles(model).unknown) causes[q].append_range(model.algebraic_rules);

  std::vector<bool> acts(model.quantities.size());
  while (!roots.empty()) {
    const std::size_t q = roots.back();
    roots.pop_back();
    if (!acts[q]) roots.append_range(expr::variables_in(causes[q]));
    acts[q] = true;
  }
  return acts;
}

}  // namespace propsynth::model
