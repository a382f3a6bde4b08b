#include "program.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>

namespace propsynth::expr {
namespace {

class Compiler {
 public:
  Compiler(Graph& graph, std::span<const Store> stores, const KernelOptions& options) {
    for (const Store& store : stores) stores_.emplace_back(store.slot, graph.id_of(store.value));
    values_.reserve(graph.size());
    for (NodeId id = 0; id < graph.size(); ++id) values_.push_back({.node = graph.node(id)});
    count_readers();
    find_invariants(options);
    if (options.fuse) fuse();
  }

  Program run() && {
    const std::vector<NodeId> order = schedule();
    place_leaves();
    place_results(order);
    for (const NodeId id : order) {
      if (values_[id].invariant) emit(id, program_.hoisted);
    }
    for (const NodeId id : order) {
      if (!values_[id].invariant) emit(id, program_.body);
    }
    copy_remaining_stores();
    return std::move(program_);
  }

 private:
  struct Value {
    Node node;
    std::uint32_t readers = 0;
    bool stored = false;
    bool invariant = false;
    std::optional<Place> place;
  };

  void count_readers() {
    for (const auto& [slot, id] : stores_) {
      ++values_[id].readers;
      values_[id].stored = true;
    }
    for (auto value = values_.rbegin(); value != values_.rend(); ++value) {
      if (value->readers == 0) continue;
      for (const NodeId operand : value->node.operands()) ++values_[operand].readers;
    }
  }

  void find_invariants(const KernelOptions& options) {
    if (!options.invariant) return;
    for (Value& value : values_) {
      if (value.readers == 0 || value.node.op == Op::past || value.node.op == Op::past_rate) continue;
      value.invariant =
          value.node.op == Op::variable
              ? options.invariant(value.node.args[0])
              : std::ranges::all_of(value.node.operands(), [&](NodeId id) { return values_[id].invariant; });
    }
  }

  void fuse() {
    for (Value& sum : values_) {
      if (sum.readers == 0 || (sum.node.op != Op::add && sum.node.op != Op::subtract)) continue;
      for (const std::size_t side : {1, 0}) {
        Value& product = values_[sum.node.args[side]];
        if (product.node.op != Op::multiply || product.readers != 1 || product.invariant != sum.invariant) continue;
        const Op fused = sum.node.op == Op::add ? Op::multiply_add
                         : side == 0            ? Op::multiply_subtract
                                                : Op::negated_multiply_add;
        sum.node = {fused, {product.node.args[0], product.node.args[1], sum.node.args[1 - side]}};
        product.readers = 0;
        break;
      }
    }
  }

  /// Shared values come in the order they were written. A value with one reader comes just before that reader, so
  /// that it never has to leave its register.
  [[nodiscard]] std::vector<NodeId> schedule() const {
    const auto is_inner = [&](NodeId id) { return values_[id].readers == 1 && !values_[id].stored; };
    std::vector<NodeId> order;
    std::vector<NodeId> pending;
    for (NodeId root = 0; root < values_.size(); ++root) {
      if (values_[root].readers == 0 || is_inner(root)) continue;
      const auto first = static_cast<std::ptrdiff_t>(order.size());
      for (pending = {root}; !pending.empty();) {
        const Node& node = values_[pending.back()].node;
        if (arity(node.op) > 0) order.push_back(pending.back());
        pending.pop_back();
        const auto siblings = static_cast<std::ptrdiff_t>(pending.size());
        std::ranges::copy_if(node.operands(), std::back_inserter(pending), is_inner);
        std::sort(pending.begin() + siblings, pending.end());
      }
      std::reverse(order.begin() + first, order.end());
    }
    return order;
  }

  void place_leaves() {
    for (Value& value : values_) {
      if (value.readers == 0) continue;
      if (value.node.op == Op::variable) value.place = Place{Place::shared, value.node.args[0]};
      if (value.node.op == Op::constant) {
        value.place = fresh(Place::kept);
        program_.constants.push_back({value.place->index, value.node.value()});
      }
    }
  }

  /// A stored value is computed straight into its slot, unless the slot's old value is still to be read.
  void place_results(const std::vector<NodeId>& order) {
    std::vector<std::size_t> position(values_.size());
    std::unordered_map<std::size_t, std::size_t> last_read;
    const auto read = [&](NodeId id, std::size_t at) {
      if (values_[id].node.op == Op::variable) last_read[values_[id].node.args[0]] = at;
    };
    for (std::size_t at = 0; at < order.size(); ++at) {
      position[order[at]] = at;
      for (const NodeId operand : values_[order[at]].node.operands()) read(operand, at);
    }
    for (const auto& store : stores_) read(store.second, order.size());

    std::erase_if(stores_, [&](const auto& store) {
      Value& value = values_[store.second];
      if (value.place || value.invariant || last_read[store.first] > position[store.second]) return false;
      value.place = Place{Place::shared, static_cast<std::uint32_t>(store.first)};
      return true;
    });
  }

  void emit(NodeId id, std::vector<Instruction>& code) {
    Value& value = values_[id];
    Instruction instruction{.op = value.node.op};
    for (std::size_t i = 0; i < arity(value.node.op); ++i) {
      Value& operand = values_[value.node.args[i]];
      instruction.args[i] = operand.place.value();
      if (--operand.readers == 0 && operand.place.value().area == Place::scratch)
        free_.push_back(operand.place.value());
    }
    if (!value.place) value.place = fresh(value.invariant ? Place::kept : Place::scratch);
    instruction.result = *value.place;
    code.push_back(instruction);
  }

  /// Variables are saved first, because one of these stores may overwrite what another copies.
  void copy_remaining_stores() {
    for (const auto& store : stores_) {
      Value& value = values_[store.second];
      if (value.node.op != Op::variable || value.place.value().area != Place::shared) continue;
      program_.body.push_back({Op::copy, fresh(Place::scratch), {value.place.value()}});
      value.place = program_.body.back().result;
    }
    for (const auto& [slot, id] : stores_) {
      program_.body.push_back(
          {Op::copy, {Place::shared, static_cast<std::uint32_t>(slot)}, {values_[id].place.value()}});
    }
  }

  Place fresh(Place::Area area) {
    if (area != Place::scratch || free_.empty()) return {area, program_.frame_size++};
    const Place reused = free_.back();
    free_.pop_back();
    return reused;
  }

  std::vector<std::pair<std::size_t, NodeId>> stores_;
  std::vector<Value> values_;
  std::vector<Place> free_;
  Program program_;
};

}  // namespace

Program compile(std::span<const Store> stores, const KernelOptions& options) {
  const auto in_graph = std::ranges::find_if(stores, [](const Store& store) { return !store.value.is_number(); });
  Graph only_numbers;
  return Compiler(in_graph == stores.end() ? only_numbers : *in_graph->value.graph(), stores, options).run();
}

}  // namespace propsynth::expr
