#include "propsynth/expr/gradient.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "propsynth/expr/rewrite.hpp"
#include "propsynth/expr/sparse_lu.hpp"
#include "random_expression.hpp"

namespace propsynth::expr {
namespace {

double value_at(const Expr& expression, const std::vector<double>& point) {
  return substitution([&](std::size_t i) { return point[i]; })(expression).number();
}

TEST(Gradient, MatchesFiniteDifferences) {
  constexpr std::array ops{Op::add,  Op::subtract, Op::multiply, Op::divide, Op::negate,   Op::sqrt, Op::exp,
                           Op::log,  Op::log10,    Op::sin,      Op::cos,    Op::tan,      Op::asin, Op::acos,
                           Op::atan, Op::sinh,     Op::cosh,     Op::tanh,   Op::pow,      Op::abs,  Op::min,
                           Op::max,  Op::asinh,    Op::acosh,    Op::atanh,  Op::factorial};
  std::mt19937 random(1);
  int compared = 0;
  for (int trial = 0; trial < 400; ++trial) {
    Graph graph;
    const Expr expression = random_expressions(graph, random, 3, 12, ops).back();
    const std::vector<double> point{0.31, 0.77, 1.43};
    for (std::size_t i = 0; i < point.size(); ++i) {
      const auto quotient = [&](double step) {
        std::vector<double> above = point;
        std::vector<double> below = point;
        above[i] += step;
        below[i] -= step;
        return (value_at(expression, above) - value_at(expression, below)) / (2 * step);
      };
      const double expected = quotient(1e-6);
      if (!(std::abs(expected - quotient(1e-5)) < 1e-6) || expected == 0) continue;
      EXPECT_NEAR(value_at(derivative(expression, i), point), expected, 1e-5 * (1 + std::abs(expected))) << trial;
      ++compared;
    }
  }
  EXPECT_GT(compared, 200);
}

TEST(Gradient, ListsOnlyTheVariablesRead) {
  Graph graph;
  const std::vector<Expr> rows{graph.variable(0) * graph.variable(7), apply(Op::floor, graph.variable(1))};
  const auto found = gradients(rows, [](std::size_t) { return true; });
  ASSERT_EQ(found[0].size(), 2);
  EXPECT_EQ(found[0][1].variable, 7);
  EXPECT_TRUE(found[1].empty());
}

TEST(Gradient, IsFiniteWhereTheFunctionIs) {
  Graph graph;
  const Expr x = graph.variable(0);
  for (const Expr& function :
       {sqrt(x), pow(x, 0.3), 1 / (1 + pow(2 / x, 4)), 1 / (1 + apply(Op::exp, 1e6 * (1 - x))), select(x, 1 / x, 0)}) {
    EXPECT_EQ(value_at(derivative(function, 0), {0}), 0);
  }
}

TEST(SparseLu, SolvesRandomSparseSystems) {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> entry(-1, 1);
  for (std::size_t size = 1; size < 40; ++size) {
    SparseMatrix matrix(size);
    std::vector<Expr> x(size);
    for (std::size_t row = 0; row < size; ++row) {
      for (int k = 0; k < 3; ++k) matrix[row][random() % size] = entry(random);
      matrix[row][row] = 4;
      for (const auto& [column, value] : matrix[row]) x[row] += value * static_cast<double>(column);
    }
    SparseLu(matrix).solve(x);
    for (std::size_t row = 0; row < size; ++row) EXPECT_NEAR(x[row].number(), static_cast<double>(row), 1e-12);
  }
}

TEST(SparseLu, LeavesAHubForLastSoThatNothingFillsIn) {
  constexpr std::size_t size = 200;
  Graph graph;
  SparseMatrix matrix(size);
  for (std::size_t i = 0; i < size; ++i) {
    matrix[0][i] = graph.variable(3 * i);
    matrix[i][0] = graph.variable(3 * i + 1);
    matrix[i][i] = graph.variable(3 * i + 2);
  }
  const SparseLu factors(matrix);
  EXPECT_LT(graph.size(), 10 * size);
}

}  // namespace
}  // namespace propsynth::expr
