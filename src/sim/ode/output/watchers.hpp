#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "actions.hpp"
#include "spline_watcher.hpp"

namespace propsynth::sim {

/// A view, ready to be observed.
struct CompiledView {
  Columns columns;
  std::vector<double> times;
  std::optional<SplineKernels> splines;  ///< If it is whole.
};

std::vector<CompiledView> compile_views(const CompiledModel& compiled, std::span<const View> views);

/// Observes at fixed times. An observation at the time of an event sees its effect.
class GridWatcher final : public ColumnWatcher {
 public:
  GridWatcher(const CompiledView& view, expr::Memory& memory)
      : ColumnWatcher(view.columns, memory), times_(view.times) {}

  /// Where the next samples go, laid out as in `model::Trajectories`.
  void write_to(double* first_sample) { out_ = first_sample; }
  /// Fills what a lane did not reach with NaN.
  void abandon(std::size_t lane);

  void prepare() override;
  void instant(std::size_t lane) override;
  void interval(Lanes stepped, const expr::Pack& until) override;

 private:
  [[nodiscard]] double due(std::size_t lane) const;
  void keep(std::size_t lane);

  std::span<const double> times_;
  double* out_ = nullptr;
  std::array<std::size_t, most_lanes> next_{};
};

/// Observes several views.
class ViewsWatcher final : public Watcher {
 public:
  ViewsWatcher(std::span<const CompiledView> views, expr::Memory& memory);

  /// The first lane goes to this sample of the batch, and the others after it.
  void write_to(Batch& batch, std::size_t sample);
  void abandon(std::size_t lane);

  void prepare() override;
  void instant(std::size_t lane) override;
  void interval(Lanes stepped, const expr::Pack& until) override;

 private:
  std::deque<GridWatcher> grids_;
  std::map<std::size_t, SplineWatcher> splines_;  ///< By view.
};

/// Observes the first lane after every step.
class PathWatcher final : public ColumnWatcher {
 public:
  PathWatcher(const Columns& columns, expr::Memory& memory, ActionLog& actions, Path& path);

  void instant(std::size_t lane) override;
  void interval(Lanes stepped, const expr::Pack& until) override;

 private:
  void keep(double time);

  ActionLog* actions_;
  Path* path_;
};

}  // namespace propsynth::sim
