#include "propsynth/expr/kernel.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "propsynth/expr/rewrite.hpp"
#include "random_expression.hpp"

namespace propsynth::expr {
namespace {

constexpr std::size_t variables = 12;
constexpr std::array plain_ops{Op::add,   Op::subtract, Op::multiply, Op::multiply, Op::divide, Op::negate,
                               Op::abs,   Op::floor,    Op::min,      Op::max,      Op::less,   Op::less_equal,
                               Op::equal, Op::select,   Op::atan,     Op::sqrt};
constexpr std::array library_ops{Op::add, Op::subtract, Op::multiply, Op::exp, Op::log,
                                 Op::sin, Op::cos,      Op::tanh,     Op::pow, Op::abs};

const std::size_t lanes = native_lanes();

struct Case {
  Case(unsigned seed, std::span<const Op> ops) : random(seed) {
    const std::vector<Expr> pool = random_expressions(graph, random, variables, 40 + random() % 300, ops);
    // Half of the stores overwrite variables that are still to be read.
    for (std::size_t slot = variables / 2; slot < 3 * variables; ++slot)
      stores.push_back({slot, pool[random() % pool.size()]});
    std::generate_n(before[0], 3 * variables * lanes, [&] { return std::uniform_real_distribution(0.1, 2.0)(random); });
  }

  [[nodiscard]] Memory run(const KernelOptions& options) const {
    Memory memory = before;
    Frame frame(Kernel(stores, options), memory);
    frame.prepare();
    frame();
    return memory;
  }

  std::mt19937 random;
  Graph graph;
  std::vector<Store> stores;
  Memory before{3 * variables, lanes};
};

bool same(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }
bool is_low(std::size_t variable) { return variable < 4; }

TEST(Kernel, EveryLaneEqualsScalarEvaluation) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    const Case random(seed, plain_ops);
    for (const Backend backend : {Backend{}, Backend{.is_interpreted = true}}) {
      const Memory after = random.run({.invariant = is_low, .fuse = false, .backend = backend});
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        Rewriter value = substitution([&](std::size_t slot) { return random.before[slot][lane]; });
        for (const Store& store : random.stores) {
          const double expected = value(store.value).number();
          ASSERT_PRED2(same, after[store.slot][lane], expected) << "seed " << seed;
        }
      }
    }
  }
}

TEST(Kernel, MachineCodeAndInterpreterAgreeToTheBit) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    const Case random(seed, seed % 2 == 0 ? std::span<const Op>(plain_ops) : library_ops);
    const Memory compiled = random.run({.invariant = is_low});
    const Memory interpreted = random.run({.invariant = is_low, .backend = {.is_interpreted = true}});
    for (const Store& store : random.stores) {
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        ASSERT_PRED2(same, compiled[store.slot][lane], interpreted[store.slot][lane]) << "seed " << seed;
      }
    }
  }
}

TEST(Kernel, VectorisedFunctionsMatchTheStandardLibrary) {
  for (const Op op : {Op::exp, Op::log, Op::sin, Op::cos, Op::tanh, Op::pow}) {
    Graph graph;
    Memory memory(3, lanes);
    for (std::size_t lane = 0; lane < lanes; ++lane) memory[0][lane] = 0.3 + 2.1 * static_cast<double>(lane);
    memory.fill(1, 1.7);
    const std::vector<Store> stores{{2, graph.make(op, graph.variable(0), graph.variable(1))}};
    Frame(Kernel(stores, {}), memory)();
    for (std::size_t lane = 0; lane < lanes; ++lane)
      EXPECT_DOUBLE_EQ(memory[2][lane], evaluate(op, memory[0][lane], 1.7));
  }
}

TEST(Kernel, SharesSubexpressionsAndHoistsInvariantTerms) {
  Graph graph;
  const auto term = [&] { return apply(Op::exp, graph.variable(0) / graph.variable(1)) * graph.variable(5); };
  const std::vector<Store> stores{{6, term()}, {7, abs(term())}};
  EXPECT_EQ(Kernel(stores, {}).size(), 4);
  EXPECT_EQ(Kernel(stores, {.invariant = is_low}).size(), 2);
}

TEST(Kernel, TakesASumOfAHundredThousandTerms) {
  Graph graph;
  Expr sum;
  for (int i = 1; i <= 100'000; ++i) sum += i * graph.variable(0);
  Memory memory(2, lanes);
  memory.fill(0, 2);
  const std::vector<Store> stores{{1, sum}};
  Frame(Kernel(stores, {}), memory)();
  EXPECT_EQ(memory[1][0], 100'000.0 * 100'001);
}

}  // namespace
}  // namespace propsynth::expr
