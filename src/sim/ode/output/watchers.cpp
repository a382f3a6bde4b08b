#include "watchers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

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
  const std::size_t lanes = memory_.lanes();
  const double* from = memory_[columns_.first] + lane;
  // Adding 0 turns -0 into 0.
  for (std::size_t column = 0; column < columns_.count; ++column) out[column * points] = from[column * lanes] + 0.0;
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
    for (std::size_t lane = 0; lane < memory_.lanes(); ++lane) {
      const double time = due(lane);
      if (time >= until[lane]) stepped &= ~(1U << lane);
      memory_[slot::query][lane] = std::min(time, until[lane]);
    }
    if (stepped == 0) return;
    within_();
    for (std::size_t lane = 0; lane < memory_.lanes(); ++lane) {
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

PathWatcher::PathWatcher(const Columns& columns, expr::Memory& memory, ActionLog& actions, Path& path)
    : ColumnWatcher(columns, memory), actions_(&actions), path_(&path) {
  path.curves.resize(columns.count);
}

void PathWatcher::keep(double time) {
  path_->times.push_back(time);
  for (std::size_t column = 0; column < columns_.count; ++column)
    path_->curves[column].push_back(value(column, 0) + 0.0);
}

void PathWatcher::instant(std::size_t /*lane*/) {
  now_();
  keep(memory_[slot::time][0]);
  actions_->instant(path_->times.back(), path_->times.size() == 1);
}

void PathWatcher::interval(Lanes stepped, const expr::Pack& until) {
  if (!has(stepped, 0)) return;
  actions_->confirm(*path_);
  memory_.store(slot::query, until);
  within_();
  keep(until[0]);
}

}  // namespace propsynth::sim
