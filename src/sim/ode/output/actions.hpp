// What a model does by the clock: conditions on time that change, and delayed events that fall due.
#pragma once

#include <optional>

#include "columns.hpp"

namespace propsynth::sim {

/// Whether the equations or events read the time or a clock, or an event is delayed.
bool is_timed(const System& system);

/// Writes the actions of the first lane to a path.
class ActionLog {
 public:
  ActionLog(const CompiledModel& compiled, std::span<const std::string> columns, const expr::Memory& memory);

  /// Notes the actions at a discontinuity. They stay pending, since this may be only the end of the run.
  void instant(double time, bool is_start);
  /// Adds the pending actions to the path, once the lane has gone on past them.
  void confirm(Path& path);
  /// Adds the fixed times that the run did not get to.
  void finish(Path& path) const;

 private:
  struct Timer {
    const Switch* which;
    bool is_fixed;
    std::vector<bool> reaches;
    double mode = 0;
  };

  [[nodiscard]] std::optional<double> flip_time(const Timer& timer) const;

  const System& system_;
  const expr::Memory& memory_;
  std::vector<Timer> timers_;
  std::vector<bool> reached_by_delays_;
  std::vector<double> modes_;  ///< Of all switches.
  std::vector<Path::Action> pending_;
};

}  // namespace propsynth::sim
