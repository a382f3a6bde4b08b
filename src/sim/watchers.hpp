#pragma once

#include <span>
#include <string>
#include <vector>

#include "integrator.hpp"

namespace propsynth::sim {

/// The kernels that compute some columns. They write to slots after the system's own.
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
  [[nodiscard]] std::span<const expr::Pack> values() const { return {&memory_[columns_.first], columns_.count}; }

  const Columns& columns_;
  expr::Memory& memory_;
  expr::Frame now_;
  expr::Frame within_;
};

/// Observes at fixed times. An observation at the time of an event sees its effect.
class GridWatcher final : public ColumnWatcher {
 public:
  GridWatcher(const Columns& columns, expr::Memory& memory, std::span<const double> times)
      : ColumnWatcher(columns, memory), times_(times) {}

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
  std::array<std::size_t, lanes> next_{};
};

/// Observes the first lane after every step.
class PathWatcher final : public ColumnWatcher {
 public:
  PathWatcher(const Columns& columns, expr::Memory& memory, Path& path);

  void instant(std::size_t lane) override;
  void interval(Lanes stepped, const expr::Pack& until) override;

 private:
  void keep(double time);

  Path* path_;
};

}  // namespace propsynth::sim
