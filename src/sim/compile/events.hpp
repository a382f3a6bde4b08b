#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "sim/random.hpp"
#include "system.hpp"

namespace propsynth::sim {

/// The kernels and slots with which switches are set and events are run.
struct EventProgram {
  /// Takes the slots it needs from `owner`.
  EventProgram(System& owner, expr::Backend backend);

  struct Assignment {
    Slot target;
    Slot value;
    Slot scale;
  };
  struct Offset {
    Slot target;
    Slot value;
  };
  struct Event {
    const model::Event* definition;
    Slot trigger;
    Slot delay;
    Slot priority;
    std::vector<Assignment> assignments;
  };

  const System* system;
  std::vector<Event> events;
  /// Fast reactions start afresh after an event, so what they have done so far is added to their species.
  std::vector<Offset> offsets;
  std::vector<Slot> extents;
  expr::Kernel switches;  ///< Writes what each mode should be.
  expr::Kernel values;    ///< Writes the slots of every event.
};

/// What happens to a sample in an instant: switches flip, and events trigger, wait and fire.
class Events {
 public:
  /// `make_consistent` solves a lane's algebraic equations, and tells whether it could.
  Events(const EventProgram& program, expr::Memory& memory, std::function<bool(std::size_t lane)> make_consistent);

  /// `key` breaks ties between events of equal priority.
  void restart(std::size_t lane, Key key);

  /// Brings a lane to rest at its present time. `arrived` says that it got there continuously, so that an equality
  /// whose sides have changed order was true on the way. Returns why it could not, or nothing.
  std::string settle(std::size_t lane, bool arrived);

  /// Only makes the modes and the algebraic variables agree with the state, and tells whether it could.
  bool set_switches(std::size_t lane, bool stop_at_zero);

  /// When the next waiting event is due; infinity if there is none.
  [[nodiscard]] double next_time(std::size_t lane) const { return agendas_[lane].next_time; }

 private:
  struct Waiting {
    std::size_t event;
    double time;
    std::vector<double> values;  ///< Empty unless they are taken when the event triggers.
  };
  struct Agenda {
    std::vector<bool> triggered;
    std::vector<Waiting> waiting;
    double next_time = 0;
    Key key;
  };

  double& at(Slot slot, std::size_t lane) { return (*memory_)[slot][lane]; }
  std::string read_triggers(std::size_t lane);
  std::vector<double> assigned_values(std::size_t event, std::size_t lane);
  std::optional<Waiting> take_next(std::size_t lane);
  void fire(const Waiting& waiting, std::size_t lane);

  const EventProgram* program_;
  expr::Memory* memory_;
  std::function<bool(std::size_t)> make_consistent_;
  expr::Frame switches_;
  expr::Frame values_;
  std::array<Agenda, most_lanes> agendas_;
};

}  // namespace propsynth::sim
