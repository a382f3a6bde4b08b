#include "signs.hpp"

#include <cmath>

namespace propsynth::sim {
namespace {

using expr::Op;

/// Trial values reach this many decades from 1.
constexpr double decades = 12;
/// A sum that is this small beside its parts is the rounding error of a zero.
constexpr double cancelled = 1e-12;

/// Half of the counts are from 0 to 3, where falling powers differ from plain ones.
double random_count(Key key) {
  constexpr double small_count_scale = 8;
  const double draw = key.uniform();
  return std::floor(draw < 0.5 ? small_count_scale * draw : std::pow(10, decades * (2 * draw - 1)));
}

double random_size(Key key) {
  constexpr double share_of_zeros = 0.125;
  return (key / 0).uniform() < share_of_zeros ? 0 : std::pow(10, decades * (2 * key.uniform() - 1));
}

}  // namespace

SignTester::SignTester(const Counting& counting, const Population& population, std::vector<Expr> free)
    : counting_(counting), population_(population), free_(std::move(free)) {}

Signs SignTester::without(const std::vector<Expr>& absent, const Expr& expression) {
  Known known;
  return signs_of(expression, known, absent);
}

Signs SignTester::signs_of(const Expr& expression, Known& known, const std::vector<Expr>& absent) const {
  if (expression.is_number()) return {expression.number() > 0, expression.number() < 0};
  for (const Expr& part : expr::parts_of({&expression, 1})) {
    if (!known.contains(part.id()))
      known.emplace(part.id(), is_among(part, absent) ? Values{} : values_of(part, known));
  }
  const Values& values = known.at(expression.id());
  return {std::ranges::any_of(values, [](double value) { return value > 0; }),
          std::ranges::any_of(values, [](double value) { return value < 0; })};
}

SignTester::Values SignTester::values_of(const Expr& part, const Known& known) const {
  Values values{};
  const bool is_variable = part.op() == Op::variable;
  const bool is_count = is_variable && counting_.is_count(part.index());
  if (is_count || is_among(part, free_) || (is_variable && part.index() == slot::time)) {
    for (std::size_t i = 0; i < states; ++i) values[i] = (is_count ? random_count : random_size)(Key() / part.id() / i);
    return values;
  }
  if (is_variable) {
    values.fill(population_.nominal_start(part.index()));
    return values;
  }
  std::array<Values, 3> operands{};
  for (std::size_t i = 0; i < arity(part.op()); ++i) {
    if (const Expr operand = part.operand(i); operand.is_number()) {
      operands[i].fill(operand.number());
    } else {
      operands[i] = known.at(operand.id());
    }
  }
  const Op op = part.op();
  for (std::size_t i = 0; i < states; ++i) {
    values[i] = evaluate(op, operands[0][i], operands[1][i], operands[2][i]);
    if ((op == Op::add || op == Op::subtract) && std::abs(values[i]) < cancelled * std::abs(operands[0][i]))
      values[i] = 0;
  }
  return values;
}

}  // namespace propsynth::sim
