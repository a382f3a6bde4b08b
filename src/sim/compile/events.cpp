#include "events.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernel_builder.hpp"

namespace propsynth::sim {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::size_t longest_cascade = 10'000;
constexpr int deepest_switch = 100;

}  // namespace

EventProgram::EventProgram(System& owner, expr::Backend backend) : system(&owner) {
  KernelBuilder modes(owner, backend);
  expr::Rewriter read_mode = modes.reader();
  for (const Switch& which : owner.switches) modes.store(which.wanted(), read_mode(which.value));
  switches = modes.exact_kernel();

  KernelBuilder builder(owner, backend);
  expr::Rewriter read = builder.reader();
  const auto computed = [&](const Expr& value) {
    const Slot slot = owner.take_slots(1);
    builder.store(slot, read(value));
    return slot;
  };
  for (const model::Event& event : owner.events) {
    events.push_back({&event, computed(event.trigger), computed(event.delay.value_or(0)),
                      computed(event.priority.value_or(-infinity))});
    for (const auto& [target, value] : event.assignments) {
      const Storage& storage = owner.storage[target].value();
      events.back().assignments.push_back({storage.value, computed(value), computed(storage.scale)});
    }
  }
  for (const auto& storage : owner.storage) {
    if (storage && !storage->offset.is(0)) offsets.push_back({storage->value, computed(storage->offset)});
  }
  for (const State& state : owner.states) {
    if (state.is_extent) extents.push_back(state.value);
  }
  values = builder.exact_kernel();
}

Events::Events(const EventProgram& program, expr::Memory& memory, std::function<bool(std::size_t lane)> make_consistent)
    : program_(&program),
      memory_(&memory),
      make_consistent_(std::move(make_consistent)),
      switches_(program.switches, memory),
      values_(program.values, memory) {}

void Events::restart(std::size_t lane, Key key) {
  Agenda& agenda = agendas_[lane];
  agenda.triggered.clear();
  for (const EventProgram::Event& event : program_->events)
    agenda.triggered.push_back(event.definition->initially_true);
  agenda.waiting.clear();
  agenda.key = key;
  for (const Switch& which : program_->system->switches) at(which.mode, lane) = 0;
}

/// Switches may read each other's modes and the algebraic variables, which in turn read the modes.
bool Events::set_switches(std::size_t lane, bool stop_at_zero) {
  bool consistent = false;
  for (int round = 0; round < deepest_switch; ++round) {
    if (!program_->system->switches.empty()) switches_();
    bool changed = false;
    bool stopped = false;
    for (const Switch& which : program_->system->switches) {
      double& mode = at(which.mode, lane);
      const double wanted = at(which.wanted(), lane);
      if (wanted == mode || (std::isnan(wanted) && std::isnan(mode))) continue;
      const bool passed_zero = stop_at_zero && round == 0 && which.is_sign && wanted == -mode;
      mode = passed_zero ? 0 : wanted;
      changed = true;
      stopped = stopped || passed_zero;
    }
    if (stopped || (!changed && consistent)) return true;
    consistent = !changed;
    if (consistent && !make_consistent_(lane)) return false;
  }
  return true;
}

std::vector<double> Events::assigned_values(std::size_t event, std::size_t lane) {
  std::vector<double> values;
  for (const auto& assignment : program_->events[event].assignments) values.push_back(at(assignment.value, lane));
  return values;
}

std::string Events::read_triggers(std::size_t lane) {
  Agenda& agenda = agendas_[lane];
  if (!program_->events.empty()) values_();
  for (std::size_t e = 0; e < program_->events.size(); ++e) {
    const EventProgram::Event& event = program_->events[e];
    const bool triggered = at(event.trigger, lane) != 0;
    if (triggered == agenda.triggered[e]) continue;
    agenda.triggered[e] = triggered;
    if (triggered) {
      const double delay = at(event.delay, lane);
      if (!(delay >= 0)) return fmt::format("the delay of event {} is {}", event.definition->id, delay);
      agenda.waiting.push_back(
          {e, at(slot::time, lane) + delay,
           event.definition->values_from_trigger_time ? assigned_values(e, lane) : std::vector<double>()});
    } else if (!event.definition->persistent) {
      std::erase_if(agenda.waiting, [&](const Waiting& waiting) { return waiting.event == e; });
    }
  }
  return {};
}

/// The due event of highest priority. Equal priorities are drawn at random; without one, events keep their order.
std::optional<Events::Waiting> Events::take_next(std::size_t lane) {
  Agenda& agenda = agendas_[lane];
  auto best = agenda.waiting.end();
  double best_priority = 0;
  double ties = 1;
  for (auto waiting = agenda.waiting.begin(); waiting != agenda.waiting.end(); ++waiting) {
    if (waiting->time > at(slot::time, lane)) continue;
    const EventProgram::Event& event = program_->events[waiting->event];
    const double priority = at(event.priority, lane);
    if (best == agenda.waiting.end() || priority > best_priority) {
      best = waiting;
      best_priority = priority;
      ties = 1;
    } else if (priority == best_priority && event.definition->priority) {
      agenda.key = agenda.key / 0;
      if (agenda.key.uniform() * ++ties < 1) best = waiting;
    }
  }
  if (best == agenda.waiting.end()) return std::nullopt;
  Waiting next = std::move(*best);
  agenda.waiting.erase(best);
  return next;
}

void Events::fire(const Waiting& waiting, std::size_t lane) {
  const std::vector<double> values = waiting.values.empty() ? assigned_values(waiting.event, lane) : waiting.values;
  for (const auto& offset : program_->offsets) at(offset.target, lane) += at(offset.value, lane);
  for (const Slot extent : program_->extents) at(extent, lane) = 0;
  const auto& assignments = program_->events[waiting.event].assignments;
  for (std::size_t i = 0; i < assignments.size(); ++i) {
    at(assignments[i].target, lane) = values[i] * at(assignments[i].scale, lane);
  }
}

std::string Events::settle(std::size_t lane, bool arrived) {
  Agenda& agenda = agendas_[lane];
  for (std::size_t fired = 0;; arrived = false) {
    if (!set_switches(lane, arrived)) return "the algebraic equations have no solution";
    if (std::string failure = read_triggers(lane); !failure.empty()) return failure;
    const std::optional<Waiting> next = take_next(lane);
    if (!next && !arrived) break;
    if (!next) continue;
    if (++fired > longest_cascade) {
      return fmt::format("events, among them {}, set each other off without end",
                         program_->events[next->event].definition->id);
    }
    fire(*next, lane);
  }
  agenda.next_time = infinity;
  for (const Waiting& waiting : agenda.waiting) agenda.next_time = std::min(agenda.next_time, waiting.time);
  return {};
}

}  // namespace propsynth::sim
