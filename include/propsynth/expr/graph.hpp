#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace propsynth::expr {

/// Truth is a number: comparisons give 0 or 1, and `select` takes anything but 0 as true.
enum class Op : std::uint8_t {
  constant,
  variable,
  // One operand.
  copy,
  negate,
  abs,
  floor,
  sqrt,
  exp,
  log,
  log10,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  sinh,
  cosh,
  tanh,
  asinh,
  acosh,
  atanh,
  factorial,
  rate_of,  ///< Of a model's variable; replaced before compiling.
  // Two operands.
  add,
  subtract,
  multiply,
  divide,
  min,  ///< The second operand if either is NaN.
  max,  ///< Likewise.
  less,
  less_equal,
  equal,
  pow,
  delay,      ///< (expression, lag) in a model; replaced by `past` before compiling.
  past,       ///< (signal number, time): a recorded signal's earlier value.
  past_rate,  ///< Its slope there.
  // Three operands.
  select,
  multiply_add,          ///< a*b + c. The fused forms appear only in compiled programs.
  multiply_subtract,     ///< a*b - c
  negated_multiply_add,  ///< c - a*b
};

constexpr std::size_t arity(Op op) { return op >= Op::select ? 3 : op >= Op::add ? 2 : op >= Op::copy ? 1 : 0; }

using NodeId = std::uint32_t;

struct Node {
  Op op;
  /// Operands, which always precede the node. A variable keeps its number here, and a constant its bits.
  std::array<NodeId, 3> args;

  [[nodiscard]] std::span<const NodeId> operands() const { return {args.data(), arity(op)}; }
  [[nodiscard]] double value() const;
  bool operator==(const Node&) const = default;
};

class Graph;

/// A number, or a node of a graph. Arithmetic on it adds nodes, so numerical code that is generic in its value type,
/// such as an Odeint stepper, records itself when it is run on expressions.
class Expr {
 public:
  Expr(double value = 0) : value_(value) {}
  Expr(Graph& graph, NodeId id) : graph_(&graph), id_(id) {}

  [[nodiscard]] bool is_number() const { return graph_ == nullptr; }
  [[nodiscard]] bool is(double number) const { return is_number() && value_ == number; }
  [[nodiscard]] double number() const { return value_; }
  [[nodiscard]] Graph* graph() const { return graph_; }
  [[nodiscard]] NodeId id() const { return id_; }
  [[nodiscard]] Op op() const;
  [[nodiscard]] Expr operand(std::size_t i) const;
  /// The number of a variable.
  [[nodiscard]] std::size_t index() const;
  /// Whether both are the same number or the same node.
  [[nodiscard]] bool same(const Expr& other) const;

 private:
  Graph* graph_ = nullptr;
  NodeId id_ = 0;
  double value_ = 0;
};

/// Owns expressions, and stores each distinct subexpression once. Expressions point to it, so it never moves.
class Graph {
 public:
  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  Expr variable(std::size_t index);
  /// The node for `op`, with no simplification.
  Expr make(Op op, const Expr& a, const Expr& b = {}, const Expr& c = {});
  /// The node of an expression; a number is given one.
  NodeId id_of(const Expr& expression);
  Expr at(NodeId id);

  [[nodiscard]] const Node& node(NodeId id) const { return nodes_[id]; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }

 private:
  NodeId intern(const Node& node);
  NodeId& bucket_of(const Node& node);

  std::vector<Node> nodes_;
  std::vector<NodeId> buckets_;
};

/// `op` on numbers.
double evaluate(Op op, double a, double b = 0, double c = 0);

/// `op` on expressions, with numbers folded and identities such as x*1 removed.
Expr apply(Op op, const Expr& a, const Expr& b = {}, const Expr& c = {});

inline Expr operator-(const Expr& a) { return apply(Op::negate, a); }
inline Expr operator+(const Expr& a, const Expr& b) { return apply(Op::add, a, b); }
inline Expr operator-(const Expr& a, const Expr& b) { return apply(Op::subtract, a, b); }
inline Expr operator*(const Expr& a, const Expr& b) { return apply(Op::multiply, a, b); }
inline Expr operator/(const Expr& a, const Expr& b) { return apply(Op::divide, a, b); }
inline Expr& operator+=(Expr& a, const Expr& b) { return a = a + b; }
inline Expr& operator-=(Expr& a, const Expr& b) { return a = a - b; }
inline Expr& operator*=(Expr& a, const Expr& b) { return a = a * b; }
inline Expr abs(const Expr& a) { return apply(Op::abs, a); }
inline Expr sqrt(const Expr& a) { return apply(Op::sqrt, a); }
inline Expr min(const Expr& a, const Expr& b) { return apply(Op::min, a, b); }
inline Expr max(const Expr& a, const Expr& b) { return apply(Op::max, a, b); }
inline Expr pow(const Expr& a, const Expr& b) { return apply(Op::pow, a, b); }
inline Expr less(const Expr& a, const Expr& b) { return apply(Op::less, a, b); }
inline Expr equal(const Expr& a, const Expr& b) { return apply(Op::equal, a, b); }
inline Expr select(const Expr& condition, const Expr& a, const Expr& b) { return apply(Op::select, condition, a, b); }
inline Expr is_false(const Expr& a) { return select(a, 0, 1); }
inline Expr is_nan(const Expr& a) { return is_false(equal(a, a)); }

}  // namespace propsynth::expr
