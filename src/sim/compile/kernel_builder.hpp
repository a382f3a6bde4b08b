#pragma once

#include <span>
#include <vector>

#include "propsynth/expr/rewrite.hpp"
#include "system.hpp"

namespace propsynth::sim {

/// Builds one kernel from a system's expressions, in a graph of its own so that the system stays read-only.
class KernelBuilder {
 public:
  KernelBuilder(const System& system, expr::Backend backend) : system_(&system), backend_(backend) {}

  Expr at(Slot slot) { return graph_.variable(slot); }
  std::vector<Expr> current_state();
  /// The state at a time within the step just tried.
  std::vector<Expr> state_at(const Expr& time);

  /// Copies the system's expressions as they read at a time and state.
  expr::Rewriter reader(const Expr& time, std::vector<Expr> state);
  expr::Rewriter reader() { return reader(at(slot::time), current_state()); }
  /// Does the same, but trades the last bits of divisions and powers for speed.
  expr::Rewriter fast_reader(const Expr& time, std::vector<Expr> state);

  void store(Slot slot, const Expr& value) { stores_.push_back({slot, value}); }

  /// This kernel is for the inner loop. It hoists what is invariant, so its frames need `prepare`.
  [[nodiscard]] expr::Kernel fast_kernel() const;
  /// This kernel is for decisions: an expression has the same value in every such kernel.
  [[nodiscard]] expr::Kernel exact_kernel() const;

 private:
  Expr read(Slot slot, const Expr& time, const std::vector<Expr>& state);

  const System* system_;
  expr::Backend backend_;
  expr::Graph graph_;
  std::vector<expr::Store> stores_;
  std::vector<std::optional<std::size_t>> state_numbers_ = system_->state_numbers();
  expr::PartFinder moves_ =
      expr::dependence_on([this](Slot slot) { return slot == slot::time || state_numbers_[slot]; });
};

}  // namespace propsynth::sim
