#include "small_values.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

namespace propsynth::sim {
namespace {

/// A state is small where its absolute tolerance is this many times its relative one, or a share this small of itself.
constexpr double coarseness = 100;
constexpr std::size_t test_interval = 32;
/// A test of more operations than this is put off until the steps since the last have cost many times as much.
constexpr std::size_t free_work = 200;
constexpr std::size_t steps_cost_per_work = 200;
/// Nothing tells how far a lost state really fell. Its tolerance falls by this, and then triples its depth each time.
constexpr double first_lowering = 1e-4;
constexpr int most_reruns = 16;

}  // namespace

SmallValues::SmallValues(const CompiledModel& compiled, expr::Memory& memory, std::span<const double> atol, double rtol,
                         std::size_t cost_of_step)
    : compiled_(compiled),
      memory_(memory),
      atol_(atol),
      small_below_(std::max(coarseness, 1 / (coarseness * rtol))),
      cost_of_step_(cost_of_step + 1),
      rounds_to_zero_(std::ranges::any_of(compiled.system.states, &State::saturates)) {
  for (std::size_t i = 0; i < atol.size(); ++i) {
    const State& state = compiled.system.states[i];
    if (!state.is_probe && !state.is_extent) watched_.emplace_back(i, &state);
  }
}

void SmallValues::reset() {
  for (std::size_t lane = 0; lane < memory_.lanes(); ++lane) {
    set_tolerances(lane, {});
    lanes_[lane].earlier.reset();
    lanes_[lane].reruns = 0;
  }
}

void SmallValues::restart() {
  is_prepared_ = false;
  for (Lane& own : std::span(lanes_).first(memory_.lanes())) {
    own.next_scan = scan_interval;
    own.next_test = own.affordable_from = 0;
    own.small.clear();
    own.growing.clear();
  }
}

void SmallValues::scan(std::size_t lane, std::size_t steps, bool is_break, bool is_long) {
  Lane& own = lanes_[lane];
  // An event may make a state small, and lanes that scan on the same steps share the work of their tests.
  own.next_scan = is_break ? steps : (steps / scan_interval + 1) * scan_interval;
  std::swap(before_, own.small);
  own.small.clear();
  for (const auto& [number, state] : watched_) {
    const double size = std::abs(memory_[state->value][lane]);
    if (size >= small_below_ * memory_[state->atol()][lane]) continue;
    // Zero is exact, unless a floor has put the state there.
    if (size > 0 || (rounds_to_zero_ && memory_[state->peak()][lane] > 0)) own.small.push_back(number);
  }
  // A state that has stopped being small since the last scan may have grown out of its own error.
  own.suspects.clear();
  std::ranges::set_union(own.small, before_, std::back_inserter(own.suspects));
  const bool has_risen = own.suspects.size() > own.small.size();
  if (own.suspects.empty() || (steps < own.affordable_from && !is_break)) return;
  if (!is_break && !is_long && !has_risen && steps < own.next_test) return;
  own.steps = steps;
  due_ |= 1U << lane;
}

void SmallValues::test_due_lanes() {
  if (!couplings_) couplings_.emplace((*compiled_.couplings).kernel, memory_);
  if (!amplification_) amplification_.emplace(compiled_.system, *compiled_.couplings, memory_);
  if (!std::exchange(is_prepared_, true)) couplings_->prepare();
  (*couplings_)();
  for (std::size_t lane = 0; lane < memory_.lanes(); ++lane) {
    if (!has(due_, lane)) continue;
    Lane& own = lanes_[lane];
    const double time = memory_[slot::query][lane];
    if (own.growing.empty()) own.grew_at = time;
    for (const std::size_t state : amplification_->find(lane, own.suspects, time)) own.growing.insert(state);
    const std::size_t work = amplification_->work();
    own.next_test = (own.steps / test_interval + 1) * test_interval;
    own.affordable_from = own.steps + (work - std::min(work, free_work)) * steps_cost_per_work / cost_of_step_;
  }
  due_ = 0;
}

bool SmallValues::revise(std::size_t lane, bool is_out_of_steps) {
  Lane& own = lanes_[lane];
  std::optional<Earlier> earlier = std::exchange(own.earlier, std::nullopt);
  if (earlier && is_setback(lane, *earlier, is_out_of_steps)) {
    set_tolerances(lane, std::move(earlier->lowered));
    own.reruns = most_reruns;
    return true;
  }
  if (own.growing.empty() || own.reruns == most_reruns) return false;

  Earlier latest{.lowered = own.lowered, .end = memory_[slot::time][lane], .grew_at = own.grew_at};
  Lowered lowered = own.lowered;
  for (const std::size_t i : own.growing) {
    const State& state = compiled_.system.states[i];
    const double atol = memory_[state.atol()][lane];
    if (atol <= lowest_atol) continue;
    const double depth = atol / atol_[i];
    lowered[i] = std::max(atol * std::min(first_lowering, depth * depth), lowest_atol);
    latest.peaks[i] = memory_[state.peak()][lane];
  }
  if (latest.peaks.empty()) return false;
  own.earlier = std::move(latest);
  ++own.reruns;
  set_tolerances(lane, std::move(lowered));
  return true;
}

/// A small state may be mere rounding noise, which no tolerance can follow. But a run that ends sooner is the true one
/// if the growth that it found made it explode, or gave it more to do.
bool SmallValues::is_setback(std::size_t lane, const Earlier& earlier, bool is_out_of_steps) const {
  const double end = memory_[slot::time][lane];
  if (end >= earlier.end || (is_out_of_steps && end > earlier.grew_at)) return false;
  return std::ranges::none_of(earlier.peaks, [&](const auto& peak) {
    const double size = std::abs(memory_[compiled_.system.states[peak.first].value][lane]);
    return size > std::max(peak.second, small_below_ * atol_[peak.first]);
  });
}

void SmallValues::set_tolerances(std::size_t lane, Lowered lowered) {
  const std::vector<State>& states = compiled_.system.states;
  for (const auto& [state, atol] : lanes_[lane].lowered) memory_[states[state].atol()][lane] = atol_[state];
  for (const auto& [state, atol] : lowered) memory_[states[state].atol()][lane] = atol;
  lanes_[lane].lowered = std::move(lowered);
}

}  // namespace propsynth::sim
