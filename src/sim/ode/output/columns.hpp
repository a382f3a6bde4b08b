// The quantities that a run is asked for, as expressions and kernels.
#pragma once

#include <span>
#include <string>

#include "sim/compile/kernel_builder.hpp"
#include "sim/ode/integrator.hpp"

namespace propsynth::sim {

/// A column in a system's own expressions: a value, times a power of a compartment's size that is -1, 0 or 1.
struct Column {
  Column(const CompiledModel& compiled, const std::string& name);
  [[nodiscard]] Expr read_by(expr::Rewriter& read) const;

  Expr value;
  Expr size = 1;
  int power = 0;
};

/// A species that has run out is a little either side of zero. Within its absolute tolerance, or that and `room`, it is
/// shown as zero.
Expr without_undershoot(KernelBuilder& builder, const State& state, const Expr& value, const Expr& room = 0);

/// Reads expressions as they are shown at `slot::time` or at `slot::query`.
expr::Rewriter shown_at(KernelBuilder& builder, const System& system, Slot time);

/// The kernels that compute some columns. They write to slots after the system's own, which all columns share.
struct Columns {
  Columns(const CompiledModel& compiled, std::span<const std::string> names);

  Slot first;
  std::size_t count;
  expr::Kernel now;     ///< At `slot::time`.
  expr::Kernel within;  ///< At `slot::query`.
};

/// Evaluates columns on one memory.
class ColumnWatcher : public Watcher {
 public:
  ColumnWatcher(const Columns& columns, expr::Memory& memory);
  void prepare() override;

 protected:
  [[nodiscard]] double value(std::size_t column, std::size_t lane) const {
    return memory_[columns_.first + column][lane];
  }

  const Columns& columns_;
  expr::Memory& memory_;
  expr::Frame now_;
  expr::Frame within_;
};

}  // namespace propsynth::sim
