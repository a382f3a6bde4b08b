#include "propsynth/expr/graph.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace propsynth::expr {
namespace {

constexpr NodeId empty_bucket = std::numeric_limits<NodeId>::max();

std::size_t hash(const Node& node) {
  auto mixed = static_cast<std::uint64_t>(node.op);
  for (const NodeId arg : node.args) mixed = (std::rotl(mixed, 29) ^ arg) * 0x9e3779b97f4a7c15U;
  return mixed >> 32U;
}

bool commutes(Op op) { return op == Op::add || op == Op::multiply || op == Op::equal; }

}  // namespace

double Node::value() const { return std::bit_cast<double>(std::array{args[0], args[1]}); }

Op Expr::op() const { return is_number() ? Op::constant : graph_->node(id_).op; }

Expr Expr::operand(std::size_t i) const { return graph_->at(graph_->node(id_).args[i]); }

std::size_t Expr::index() const { return graph_->node(id_).args[0]; }

bool Expr::same(const Expr& other) const {
  return graph_ == other.graph_ && (is_number() ? value_ == other.value_ : id_ == other.id_);
}

Expr Graph::variable(std::size_t index) { return {*this, intern({Op::variable, {static_cast<NodeId>(index), 0, 0}})}; }

Expr Graph::make(Op op, const Expr& a, const Expr& b, const Expr& c) {
  Node node{op, {id_of(a), arity(op) > 1 ? id_of(b) : 0, arity(op) > 2 ? id_of(c) : 0}};
  if (commutes(op) && node.args[0] > node.args[1]) std::swap(node.args[0], node.args[1]);
  return {*this, intern(node)};
}

NodeId Graph::id_of(const Expr& expression) {
  if (!expression.is_number()) return expression.id();
  const auto bits = std::bit_cast<std::array<NodeId, 2>>(expression.number());
  return intern({Op::constant, {bits[0], bits[1], 0}});
}

Expr Graph::at(NodeId id) { return nodes_[id].op == Op::constant ? Expr(nodes_[id].value()) : Expr(*this, id); }

NodeId& Graph::bucket_of(const Node& node) {
  const std::size_t mask = buckets_.size() - 1;
  std::size_t at = hash(node) & mask;
  while (buckets_[at] != empty_bucket && nodes_[buckets_[at]] != node) at = (at + 1) & mask;
  return buckets_[at];
}

NodeId Graph::intern(const Node& node) {
  if (buckets_.empty()) buckets_.assign(256, empty_bucket);
  NodeId& bucket = bucket_of(node);
  if (bucket != empty_bucket) return bucket;

  const auto id = static_cast<NodeId>(nodes_.size());
  bucket = id;
  nodes_.push_back(node);
  if (2 * nodes_.size() > buckets_.size()) {
    buckets_.assign(4 * buckets_.size(), empty_bucket);
    for (NodeId known = 0; known <= id; ++known) bucket_of(nodes_[known]) = known;
  }
  return id;
}

}  // namespace propsynth::expr
