#pragma once

#include <vector>

#include "propsynth/model/model.hpp"

namespace propsynth::model {

/// What decides a quantity's value as time passes.
enum class Role {
  constant,      ///< Nothing. A species keeps its amount.
  discrete,      ///< Only events.
  differential,  ///< Reactions or a rate rule, and perhaps events.
  algebraic,     ///< An algebraic rule.
  derived,       ///< An assignment rule or a rate law.
  time,
};

struct Roles {
  std::vector<Role> of;              ///< By quantity.
  std::vector<std::size_t> unknown;  ///< For each algebraic rule, the quantity it determines.
  std::vector<bool> varies;          ///< By quantity: whether its value can change in time.
};

/// Throws AnalysisError if an algebraic rule has nothing left to determine.
Roles find_roles(const Model& model);

/// `roots` and the quantities that their rules read, directly or not.
std::vector<std::size_t> with_rule_inputs(const Model& model, std::vector<std::size_t> roots);

/// By quantity: whether it is one of `roots`, or can have an effect on one.
std::vector<bool> acting_on(const Model& model, std::vector<std::size_t> roots);

}  // namespace propsynth::model
