#include "columns.hpp"

#include <algorithm>

#include "propsynth/model/select.hpp"

namespace propsynth::sim {
namespace {

/// Errors add up over steps, so a state may be this many absolute tolerances below zero.
constexpr double undershoot_tolerances = 10;
/// Makes any value that is further below pass unchanged, without a branch.
constexpr double steep_slope = 1e300;

expr::Kernel column_kernel(const CompiledModel& compiled, std::span<const std::string> names, Slot first, Slot time) {
  KernelBuilder builder(compiled.system, compiled.backend);
  expr::Rewriter read = shown_at(builder, compiled.system, time);
  for (const std::string& name : names) builder.store(first++, Column(compiled, name).read_by(read));
  return builder.fast_kernel();
}

}  // namespace

Column::Column(const CompiledModel& compiled, const std::string& name) {
  const model::Observable column = model::observable(compiled.model, name);
  value = compiled.system.values[column.quantity];
  power = column.size_power(compiled.model);
  if (power != 0) size = compiled.system.values[compiled.model.quantities[column.quantity].compartment];
}

Expr Column::read_by(expr::Rewriter& read) const {
  return power < 0 ? read(value) / read(size) : read(value) * read(size);
}

Expr without_undershoot(KernelBuilder& builder, const State& state, const Expr& value, const Expr& room) {
  return state.is_nonnegative
             ? max(min(0, (value + undershoot_tolerances * (builder.at(state.atol()) + room)) * steep_slope), value)
             : value;
}

expr::Rewriter shown_at(KernelBuilder& builder, const System& system, Slot time) {
  std::vector<Expr> state = time == slot::time ? builder.current_state() : builder.state_at(builder.at(time));
  for (std::size_t i = 0; i < state.size(); ++i) state[i] = without_undershoot(builder, system.states[i], state[i]);
  return builder.reader(builder.at(time), std::move(state));
}

Columns::Columns(const CompiledModel& compiled, std::span<const std::string> names)
    : first(compiled.system.invariant.size()),
      count(names.size()),
      now(column_kernel(compiled, names, first, slot::time)),
      within(column_kernel(compiled, names, first, slot::query)) {}

ColumnWatcher::ColumnWatcher(const Columns& columns, expr::Memory& memory)
    : columns_(columns), memory_(memory), now_(columns.now, memory), within_(columns.within, memory) {
  memory.grow_to(columns.first + columns.count + 1);
}

void ColumnWatcher::prepare() {
  now_.prepare();
  within_.prepare();
}

}  // namespace propsynth::sim
