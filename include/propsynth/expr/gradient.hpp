#pragma once

#include <functional>
#include <span>
#include <vector>

#include "propsynth/expr/graph.hpp"

namespace propsynth::expr {

struct Partial {
  std::size_t variable;
  Expr value;
};

/// The derivatives that are not identically zero, by increasing variable.
using Gradient = std::vector<Partial>;

/// The gradient of each expression with respect to the variables that `counts` accepts. Steps have slope 0, and so
/// has a fractional power at 0, where an infinite slope would stop an implicit method from ever leaving.
std::vector<Gradient> gradients(std::span<const Expr> expressions, const std::function<bool(std::size_t)>& counts);

Expr derivative(const Expr& expression, std::size_t variable);

}  // namespace propsynth::expr
