#pragma once

#include <random>
#include <span>
#include <vector>

#include "propsynth/expr/graph.hpp"

namespace propsynth::expr {

/// Each new expression takes its operands from all the earlier ones, so many values are alive at once.
inline std::vector<Expr> random_expressions(Graph& graph, std::mt19937& random, std::size_t variables,
                                            std::size_t count, std::span<const Op> ops) {
  std::vector<Expr> pool{0.5, 2, -1.25};
  for (std::size_t i = 0; i < variables; ++i) pool.push_back(graph.variable(i));
  const auto any = [&] { return pool[random() % 2 == 0 ? random() % pool.size() : pool.size() - 1 - random() % 3]; };
  while (pool.size() < count) {
    const Op op = ops[random() % ops.size()];
    const std::array<Expr, 3> operands{any(), any(), any()};
    pool.push_back(apply(op, operands[0], arity(op) > 1 ? operands[1] : Expr(), arity(op) > 2 ? operands[2] : Expr()));
  }
  return pool;
}

}  // namespace propsynth::expr
