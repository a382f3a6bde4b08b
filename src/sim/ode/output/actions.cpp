#include "actions.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "sim/compile/switches.hpp"

namespace propsynth::sim {
namespace {

using expr::Op;

/// Which slots act on which, and which of them each column reads.
class Influences {
 public:
  Influences(const CompiledModel& compiled, std::span<const std::string> columns) : system_(compiled.system) {
    for (const Switch& which : system_.switches) {
      if (!which.value.is_number()) modes_.emplace(which.value.id(), which.mode);
    }
    for (const State& state : system_.states) add({state.rate}, state.value);
    for (const Switch& which : system_.switches) add({which.value}, which.mode);
    for (const model::Event& event : system_.events) {
      for (const auto& [target, value] : event.assignments)
        add({event.trigger, event.delay.value_or(0), value}, system_.storage[target].value().value);
    }
    for (const std::string& name : columns) {
      const Column column(compiled, name);
      read_.push_back(read_by({column.value, column.size}));
    }
  }

  /// By column: whether any of the slots acts on it, directly or not.
  [[nodiscard]] std::vector<bool> reached_from(std::vector<Slot> open) const {
    std::vector<bool> seen(system_.invariant.size());
    while (!open.empty()) {
      const Slot slot = open.back();
      open.pop_back();
      if (seen[slot]) continue;
      seen[slot] = true;
      for (auto [next, end] = targets_.equal_range(slot); next != end; ++next) open.push_back(next->second);
    }
    std::vector<bool> reached;
    for (const std::vector<Slot>& slots : read_)
      reached.push_back(std::ranges::any_of(slots, [&](Slot slot) { return seen[slot]; }));
    return reached;
  }

 private:
  /// Rules and events' values have the comparisons themselves in place of their switches' modes.
  [[nodiscard]] std::vector<Slot> read_by(const std::vector<Expr>& expressions) const {
    std::vector<Slot> slots;
    for (const Expr& part : expr::parts_of(expressions)) {
      if (part.op() == Op::variable) slots.push_back(part.index());
      if (const auto mode = modes_.find(part.id()); mode != modes_.end()) slots.push_back(mode->second);
    }
    return slots;
  }

  void add(const std::vector<Expr>& causes, Slot effect) {
    for (const Slot cause : read_by(causes)) targets_.emplace(cause, effect);
  }

  const System& system_;
  std::map<expr::NodeId, Slot> modes_;
  std::multimap<Slot, Slot> targets_;
  std::vector<std::vector<Slot>> read_;
};

std::vector<Slot> assigned_slots(const System& system, bool only_delayed) {
  std::vector<Slot> slots;
  for (const model::Event& event : system.events) {
    for (const model::Assignment& assignment : event.assignments) {
      if (event.delay || !only_delayed) slots.push_back(system.storage[assignment.target].value().value);
    }
  }
  return slots;
}

}  // namespace

bool is_timed(const System& system) {
  const std::set<Slot> clocks = clocks_of(system);
  return !assigned_slots(system, true).empty() ||
         std::ranges::any_of(expr::variables_in(system.dynamics()), [&](Slot slot) { return clocks.contains(slot); });
}

ActionLog::ActionLog(const CompiledModel& compiled, std::span<const std::string> columns, const expr::Memory& memory)
    : system_(compiled.system), memory_(memory), modes_(system_.switches.size()) {
  if (system_.switches.empty() && system_.events.empty()) return;
  const Influences influences(compiled, columns);
  reached_by_delays_ = influences.reached_from(assigned_slots(system_, true));
  const std::set<Slot> clocks = clocks_of(system_);
  const std::vector<Slot> assigned = assigned_slots(system_, false);
  expr::PartFinder reads_clock = expr::dependence_on([&](Slot slot) { return clocks.contains(slot); });
  expr::PartFinder can_recur([&](const Expr& part) {
    if (part.op() != Op::variable) return part.op() == Op::sin || part.op() == Op::cos || part.op() == Op::tan;
    const Slot slot = part.index();
    return clocks.contains(slot) ? std::ranges::contains(assigned, slot) : !system_.invariant[slot];
  });
  for (const Switch& which : system_.switches) {
    if (reads_clock(which.root_function))
      timers_.push_back({&which, !can_recur(which.root_function), influences.reached_from({which.mode})});
  }
}

void ActionLog::instant(double time, bool is_start) {
  if (is_start) pending_.clear();
  bool has_flipped = false;
  for (std::size_t i = 0; i < modes_.size(); ++i) {
    const double mode = memory_[system_.switches[i].mode][0];
    has_flipped |= std::exchange(modes_[i], mode) != mode;
  }
  for (Timer& timer : timers_) {
    const double mode = memory_[timer.which->mode][0];
    if (std::exchange(timer.mode, mode) != mode && !is_start) pending_.push_back({time, timer.is_fixed, timer.reaches});
  }
  if (!has_flipped && !is_start && !reached_by_delays_.empty()) pending_.push_back({time, false, reached_by_delays_});
}

void ActionLog::confirm(Path& path) {
  std::ranges::move(pending_, std::back_inserter(path.actions));
  pending_.clear();
}

/// The time at which the root function is zero, if it is a straight line in time.
std::optional<double> ActionLog::flip_time(const Timer& timer) const {
  const auto numbers = system_.state_numbers();
  const auto root_function_at = [&](double time) {
    const auto value_of = [&](Slot slot) -> Expr {
      if (slot == slot::time) return time;
      const auto present = [&](Slot other) { return memory_[other][0]; };
      const std::optional<std::size_t>& clock = numbers[slot];
      const Expr speed = clock ? expr::substitution(present)(system_.states[*clock].rate) : 0;
      return present(slot) + speed * (time - present(slot::time));
    };
    return expr::substitution(value_of)(timer.which->root_function).number();
  };
  // The root of the secant from 0 to `long_time` counts only if the function all but vanishes there.
  constexpr double long_time = 1e6;
  constexpr double largest_residual = 1e-6;
  const double time = long_time * root_function_at(0) / (root_function_at(0) - root_function_at(long_time));
  return std::abs(root_function_at(time)) <= largest_residual * std::abs(root_function_at(0)) ? std::optional(time)
                                                                                              : std::nullopt;
}

void ActionLog::finish(Path& path) const {
  if (path.end != Path::End::step_limit || path.times.empty()) return;
  for (const Timer& timer : timers_) {
    const std::optional<double> time = timer.is_fixed ? flip_time(timer) : std::nullopt;
    if (time && *time > path.times.back()) path.actions.push_back({*time, true, timer.reaches});
  }
  std::ranges::stable_sort(path.actions, {}, &Path::Action::time);
}

}  // namespace propsynth::sim
