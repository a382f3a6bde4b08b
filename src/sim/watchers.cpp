#include "watchers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace propsynth::sim {

std::vector<CompiledView> compile_views(const CompiledModel& compiled, std::span<const View> views) {
  std::vector<CompiledView> result;
  result.reserve(views.size());
  for (const View& view : views) {
    result.push_back({Columns(compiled, view.columns), view.times});
    if (view.is_whole) result.back().splines.emplace(compiled, view.columns);
  }
  return result;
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
  for (const CompiledView& view : views) {
    if (view.splines) splines_.try_emplace(grids_.size(), view.columns, *view.splines, view.times.back(), memory);
    grids_.emplace_back(view, memory);
  }
}

void ViewsWatcher::write_to(Batch& batch, std::size_t sample) {
  for (std::size_t i = 0; i < batch.size(); ++i)
    grids_[i].write_to(batch[i].values.data() + sample * batch[i].columns * batch[i].points);
  for (auto& [view, watcher] : splines_) watcher.write_to(batch[view], sample);
}

void ViewsWatcher::abandon(std::size_t lane) {
  for (GridWatcher& grid : grids_) grid.abandon(lane);
  for (auto& [view, watcher] : splines_) watcher.abandon(lane);
}

void ViewsWatcher::prepare() {
  for (GridWatcher& grid : grids_) grid.prepare();
  for (auto& [view, watcher] : splines_) watcher.prepare();
}

void ViewsWatcher::instant(std::size_t lane) {
  for (GridWatcher& grid : grids_) grid.instant(lane);
  for (auto& [view, watcher] : splines_) watcher.instant(lane);
}

void ViewsWatcher::interval(Lanes stepped, const expr::Pack& until) {
  for (GridWatcher& grid : grids_) grid.interval(stepped, until);
  for (auto& [view, watcher] : splines_) watcher.interval(stepped, until);
}

bool is_timed(const System& system) {
  expr::PartFinder reads_time = dependence_on_time();
  return std::ranges::any_of(system.switches, [&](const Switch& which) { return reads_time(which.guard); }) ||
         std::ranges::any_of(system.events, [](const model::Event& event) { return event.delay.has_value(); });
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

/// Where the guard is zero, if it is a straight line in time and reads no state.
double PathWatcher::flip_time(const Switch& which) const {
  const auto numbers = columns_.system->state_numbers();
  const auto guard_at = [&](double time) {
    const auto value_of = [&](Slot slot) { return slot == slot::time ? time : numbers[slot] ? NAN : memory_[slot][0]; };
    return expr::substitution(value_of)(which.guard).number();
  };
  constexpr double long_time = 1e6;
  const double time = long_time * guard_at(0) / (guard_at(0) - guard_at(long_time));
  return which.value.op() != expr::Op::floor && std::abs(guard_at(time)) <= 1e-6 * std::abs(guard_at(0)) ? time : 0;
}

void PathWatcher::note_actions() {
  const std::vector<Switch>& switches = columns_.system->switches;
  const bool is_first = path_->times.size() == 1;
  if (is_first) pending_.reset();
  modes_.resize(switches.size());
  bool has_flipped = false;
  bool is_by_the_clock = false;
  for (std::size_t i = 0; i < switches.size(); ++i) {
    const double mode = memory_[switches[i].mode][0];
    if (std::exchange(modes_[i], mode) == mode && !is_first) continue;
    const bool reads_time = reads_time_(switches[i].guard);
    if (is_first && reads_time) path_->last_scheduled = std::max(path_->last_scheduled, flip_time(switches[i]));
    has_flipped = true;
    is_by_the_clock |= reads_time;
  }
  if (!is_first && (is_by_the_clock || !has_flipped)) pending_ = path_->times.back();
}

void PathWatcher::instant(std::size_t /*lane*/) {
  now_();
  keep(memory_[slot::time][0]);
  note_actions();
}

void PathWatcher::interval(Lanes stepped, const expr::Pack& until) {
  if (!has(stepped, 0)) return;
  if (pending_) path_->actions.push_back(*pending_);
  pending_.reset();
  memory_[slot::query] = until;
  within_();
  keep(until[0]);
}

}  // namespace propsynth::sim
