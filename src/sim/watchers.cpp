#include "watchers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "propsynth/model/select.hpp"
#include "recording.hpp"

namespace propsynth::sim {
namespace {

/// A species that has run out is a little either side of zero. Within its tolerance, it is shown as zero.
std::vector<Expr> without_undershoot(Recording& recording, const System& system, std::vector<Expr> values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const State& state = system.states[i];
    if (state.is_species) values[i] = max(min(0, (values[i] + 10 * recording.at(state.atol())) * 1e300), values[i]);
  }
  return values;
}

expr::Kernel column_kernel(const CompiledModel& compiled, std::span<const std::string> names, Slot first, Slot time) {
  const System& system = compiled.system;
  Recording recording(system, compiled.backend);
  const std::vector<Expr> state =
      time == slot::time ? recording.current_state() : recording.state_at(recording.at(time));
  expr::Rewriter read = recording.reader(recording.at(time), without_undershoot(recording, system, state));
  for (const std::string& name : names) {
    const model::Observable column = model::observable(compiled.model, name);
    const Expr value = read(system.values[column.quantity]);
    const int power = column.size_power(compiled.model);
    const Expr size = power == 0 ? 1 : read(system.values[compiled.model.quantities[column.quantity].compartment]);
    recording.store(first++, power < 0 ? value / size : value * size);
  }
  return recording.fast_kernel();
}

}  // namespace

Columns::Columns(const CompiledModel& compiled, std::span<const std::string> names)
    : first(compiled.system.invariant.size()),
      count(names.size()),
      now(column_kernel(compiled, names, first, slot::time)),
      within(column_kernel(compiled, names, first, slot::query)) {}

std::vector<CompiledView> compile_views(const CompiledModel& compiled, std::span<const View> views) {
  std::vector<CompiledView> result;
  result.reserve(views.size());
  for (const View& view : views) result.push_back({Columns(compiled, view.columns), view.times});
  return result;
}

ColumnWatcher::ColumnWatcher(const Columns& columns, expr::Memory& memory)
    : columns_(columns), memory_(memory), now_(columns.now, memory), within_(columns.within, memory) {
  memory.slots.resize(std::max(memory.slots.size(), columns.first + columns.count + 1));
}

void ColumnWatcher::prepare() {
  now_.prepare();
  within_.prepare();
}

void GridWatcher::prepare() {
  ColumnWatcher::prepare();
  next_ = {};
}

double GridWatcher::due(std::size_t lane) const {
  return next_[lane] < times_.size() ? times_[next_[lane]] : std::numeric_limits<double>::infinity();
}

void GridWatcher::keep(std::size_t lane) {
  const std::size_t points = times_.size();
  double* out = out_ + lane * columns_.count * points + next_[lane]++;
  for (const expr::Pack& value : values()) {
    *out = value[lane] + 0.0;  // Turns -0 into 0.
    out += points;
  }
}

void GridWatcher::abandon(std::size_t lane) {
  for (std::size_t column = 0; column < columns_.count; ++column) {
    double* curve = out_ + (lane * columns_.count + column) * times_.size();
    std::fill(curve + next_[lane], curve + times_.size(), std::numeric_limits<double>::quiet_NaN());
  }
}

void GridWatcher::instant(std::size_t lane) {
  if (due(lane) > memory_[slot::time][lane]) return;
  now_();
  while (due(lane) <= memory_[slot::time][lane]) keep(lane);
}

void GridWatcher::interval(Lanes stepped, const expr::Pack& until) {
  for (;;) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const double time = due(lane);
      if (time >= until[lane]) stepped &= ~(1U << lane);
      memory_[slot::query][lane] = std::min(time, until[lane]);
    }
    if (stepped == 0) return;
    within_();
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (has(stepped, lane)) keep(lane);
    }
  }
}

ViewsWatcher::ViewsWatcher(std::span<const CompiledView> views, expr::Memory& memory) {
  for (const CompiledView& view : views) grids_.emplace_back(view, memory);
}

void ViewsWatcher::write_to(Batch& batch, std::size_t sample) {
  for (std::size_t i = 0; i < batch.size(); ++i)
    grids_[i].write_to(batch[i].values.data() + sample * batch[i].columns * batch[i].points);
}

void ViewsWatcher::abandon(std::size_t lane) {
  for (GridWatcher& grid : grids_) grid.abandon(lane);
}

void ViewsWatcher::prepare() {
  for (GridWatcher& grid : grids_) grid.prepare();
}

void ViewsWatcher::instant(std::size_t lane) {
  for (GridWatcher& grid : grids_) grid.instant(lane);
}

void ViewsWatcher::interval(Lanes stepped, const expr::Pack& until) {
  for (GridWatcher& grid : grids_) grid.interval(stepped, until);
}

PathWatcher::PathWatcher(const Columns& columns, expr::Memory& memory, Path& path)
    : ColumnWatcher(columns, memory), path_(&path) {
  path.curves.resize(columns.count);
}

void PathWatcher::keep(double time) {
  path_->times.push_back(time);
  for (std::size_t column = 0; column < columns_.count; ++column)
    path_->curves[column].push_back(values()[column][0] + 0.0);
}

void PathWatcher::instant(std::size_t /*lane*/) {
  now_();
  keep(memory_[slot::time][0]);
}

void PathWatcher::interval(Lanes stepped, const expr::Pack& until) {
  if (!has(stepped, 0)) return;
  memory_[slot::query] = until;
  within_();
  keep(until[0]);
}

}  // namespace propsynth::sim
