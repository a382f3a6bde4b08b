#include "jump_process.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/random/exponential_distribution.hpp>
#include <cmath>
#include <utility>

#include "propsynth/error.hpp"

namespace propsynth::sim {
namespace {

/// An event takes about as long as this many jumps, and events too can pile up without end.
constexpr std::uint64_t jumps_per_event = 100;
/// A rate that is below zero by only this share of the total is rounding error.
constexpr double negligible_rate = 1e-12;
/// A running sum that falls to this share of its peak has lost five digits, and is added up again.
constexpr double trusted_share = 1e-5;

constexpr std::uint64_t most_jumps = 500'000'000;
/// A search meets many rows whose rates are far too high.
constexpr std::uint64_t most_jumps_in_search = 2'000'000;
constexpr std::uint64_t jumps_between_sums = 4096;
/// A window that has wasted this many proposals was made for fewer molecules.
constexpr int most_discarded = 16;
/// A coefficient may fall this far below zero by rounding, as a share of its ceiling.
constexpr double rounding_share = 1e-9;
constexpr std::string_view negative_rate =
    "has a negative rate; if that is a net rate, mark it reversible or split the reaction into one for each direction";
constexpr std::string_view no_rate = "has a rate that is no finite number";

}  // namespace

JumpProcess::JumpProcess(const JumpModel& jumps, const Population& population, std::size_t registers, Accuracy accuracy)
    : jumps_(jumps),
      population_(population),
      most_jumps_(accuracy == Accuracy::search ? most_jumps_in_search : most_jumps),
      memory_(jumps.compiled.make_memory()),
      start_(jumps.compiled.start, memory_),
      events_(jumps.compiled.events, memory_, [](std::size_t) { return true; }),
      time_switches_(jumps),
      thinning_(jumps),
      others_{&jumps.scalars},
      registers_(registers),
      laws_(jumps.channels.size()),
      triggered_(jumps.triggers.size()),
      block_shift_(std::max<std::size_t>(4, std::bit_width(laws_.size()) / 2)),
      propensities_(laws_.size()),
      block_sums_((laws_.size() >> block_shift_) + 1) {
  population.fill(memory_);
}

Tracker::End JumpProcess::start(const Samples& samples) {
  const Population::Drawn drawn = population_.draw(samples.part(samples.first, 1), memory_, start_);
  const Key key = population_.key(samples.purpose, samples.number(0));
  random_ = {key / 0};
  events_.restart(0, key / 1);
  thinning_.restart();
  count_ = 0;
  failure_ = drawn.failures[0];
  if (!failure_.empty()) return {failure_};
  for (Slot slot = 0; slot < jumps_.compiled.system.invariant.size(); ++slot) registers_[slot] = memory_[slot][0];
  jumps_.scalars.prepare(registers());
  for (const auto& [slot, per_slot, is_count] : jumps_.species) {
    // A species that no reaction changes is whole only if the model has it so.
    const double nominal = population_.nominal_start(slot) * registers_[per_slot];
    if (is_count || nominal == std::round(nominal))
      registers_[slot] = std::round(registers_[slot] * registers_[per_slot]) / (is_count ? 1 : registers_[per_slot]);
    if (!is_count) memory_[slot][0] = registers_[slot];
  }
  settle();
  return {failure_, has(drawn.redrawn, 0)};
}

/// Events work on amounts in a kernel memory, so the counts are copied there and back.
bool JumpProcess::settle() {
  for (const auto& [slot, per_slot, is_count] : jumps_.species) {
    if (is_count) memory_[slot][0] = registers_[slot] / registers_[per_slot];
  }
  memory_[slot::time][0] = time();
  count_ += jumps_per_event;
  if (const std::string cause = events_.settle(0, false); !cause.empty()) {
    failure_ = fmt::format("at time {:.6g}, {}", time(), cause);
    return false;
  }
  load();
  return true;
}

void JumpProcess::load() {
  for (Slot slot = 0; slot < jumps_.compiled.system.invariant.size(); ++slot) registers_[slot] = memory_[slot][0];
  for (const Scalars* scalars : others_) scalars->prepare(registers());
  for (const auto& [slot, per_slot, is_count] : jumps_.species) {
    if (is_count) registers_[slot] = std::round(registers_[slot] * registers_[per_slot]);
  }
  for (std::size_t i = 0; i < laws_.size(); ++i) {
    const JumpModel::Channel& channel = jumps_.channels[i];
    for (const auto& [slot, change] : channel.changes) {
      if (registers_[change] != std::round(registers_[change]))
        refuse(i, fmt::format("has a stoichiometry of {}; make it a whole number", std::abs(registers_[change])));
    }
    laws_[i] = {registers_[channel.coefficient.result], channel.offset, channel.first, channel.second};
    propensities_[i] = channel.is_timed ? 0 : propensity(i);
  }
  for (std::size_t i = 0; i < triggered_.size(); ++i)
    triggered_[i] = jumps_.scalars(jumps_.triggers[i], registers()) != 0;
  window_end_ = HUGE_VAL;
  review(true);
  if (!jumps_.timed.empty()) open_window();
  add_up();
  schedule();
}

/// Finds when something other than a jump next has to be done.
void JumpProcess::review(bool anew) {
  next_change_ = std::min(events_.next_time(0), time_switches_.next(registers(), anew));
  for (std::size_t i = 0; i < triggered_.size(); ++i) {
    if (triggered_[i] != (jumps_.scalars(jumps_.triggers[i], registers()) != 0)) next_change_ = time();
  }
  next_stop_ = std::min(next_change_, window_end_);
}

/// Gives each timed channel a new ceiling for its coefficient. The next jump must then be drawn again.
void JumpProcess::open_window() {
  window_end_ = thinning_.open_window(registers());
  next_stop_ = std::min(next_change_, window_end_);
  discarded_ = 0;
  ++count_;
  for (const std::size_t i : jumps_.timed) {
    laws_[i].coefficient = thinning_.ceiling(i);
    propensities_[i] = propensity(i);
    if (propensities_[i] > 0 && thinning_.share(i, registers()) < -rounding_share) refuse(i, negative_rate);
  }
  add_up();
}

/// Decides whether a jump that was proposed at a ceiling happens.
bool JumpProcess::keeps(std::size_t channel) {
  const double share = thinning_.share(channel, registers());
  if (!(share >= -rounding_share)) refuse(channel, share < 0 ? negative_rate : no_rate);
  if (uniform() < share) return true;
  if (++discarded_ == most_discarded) open_window();
  return false;
}

[[gnu::always_inline]] inline double JumpProcess::propensity(std::size_t channel) {
  const Law& law = laws_[channel];
  const double rate = law.coefficient * jumps_.scalars(law.first, registers()) * (registers_[law.second] - law.offset);
  if (rate >= 0 && rate < HUGE_VAL) return rate;
  if (rate < 0 && rate > -negligible_rate * total_) return 0;
  refuse(channel, rate < 0 ? negative_rate : no_rate);
}

void JumpProcess::add_up() {
  std::ranges::fill(block_sums_, 0);
  total_ = 0;
  for (std::size_t i = 0; i < propensities_.size(); ++i) block_sums_[i >> block_shift_] += propensities_[i];
  for (const double sum : block_sums_) total_ += sum;
  trusted_total_ = trusted_share * total_;
}

[[gnu::always_inline]] inline void JumpProcess::schedule() {
  next_jump_ = total_ > 0 ? time() + boost::random::exponential_distribution<double>()(random_) / total_ : HUGE_VAL;
}

[[gnu::always_inline]] inline std::size_t JumpProcess::choose() {
  for (;; add_up()) {
    double share = uniform() * total_;
    std::size_t block = 0;
    for (; block + 1 < block_sums_.size() && share >= block_sums_[block]; ++block) share -= block_sums_[block];
    // Counting has no branch to mispredict, unlike a search.
    std::size_t channel = block << block_shift_;
    const std::size_t end = std::min((block + 1) << block_shift_, propensities_.size());
    for (std::size_t i = channel; i < end; ++i) {
      share -= propensities_[i];
      channel += share >= 0 ? 1 : 0;
    }
    if (channel < end) return channel;
  }
}

[[gnu::always_inline]] inline void JumpProcess::fire(std::size_t channel) {
  const JumpModel::Channel& fired = jumps_.channels[channel];
  for (const auto& [slot, change] : fired.changes) {
    registers_[slot] += registers_[change];
    if (registers_[slot] < 0)
      refuse(channel, "uses up molecules that are not there; make its rate 0 when they have run out");
  }
  double gained = 0;
  for (const std::uint32_t i : fired.dependents) {
    const double rate = propensity(i);
    const double gain = rate - std::exchange(propensities_[i], rate);
    block_sums_[i >> block_shift_] += gain;
    gained += gain;
  }
  total_ += gained;
  trusted_total_ = std::max(trusted_total_, trusted_share * total_);
  if (++count_ % jumps_between_sums == 0 || total_ < trusted_total_) add_up();
  if (!fired.is_watched) return;
  review(false);
  if (fired.lifts_ceilings) open_window();
}

JumpProcess::Stop JumpProcess::advance(double until, bool singly) {
  return jumps_.timed.empty() ? run<false>(until, singly) : run<true>(until, singly);
}

/// Compiled twice, so that a model with no timed channel pays nothing for them.
template <bool thins>
JumpProcess::Stop JumpProcess::run(double until, bool singly) {
  while (std::min(next_jump_, next_stop_) <= until) {
    registers_[slot::time] = std::min(next_jump_, next_stop_);
    bool has_changed = !thins;
    if (next_jump_ < next_stop_) {
      const std::size_t channel = choose();
      has_changed = !thins || !jumps_.channels[channel].is_timed || keeps(channel);
      if (has_changed) fire(channel);
      schedule();
    }
    if (next_stop_ <= time()) {
      if (!thins || next_change_ <= time()) {
        if (!settle()) return Stop::failed;
        has_changed = true;
      } else {
        open_window();
        schedule();
      }
    }
    if (count_ > most_jumps_) {
      throw AnalysisError(
          fmt::format(
              "{}: {} jumps reach only time {:.3g}; use a shorter horizon, fewer molecules or deterministic simulation",
              jumps_.compiled.model.file, most_jumps_, time()),
          {{Setting::time}, {Setting::molecules}, {Setting::engine, "ode"}});
    }
    if (singly && has_changed) return Stop::jumped;
  }
  registers_[slot::time] = until;
  return Stop::arrived;
}

void JumpProcess::refuse(std::size_t channel, std::string_view fault) const {
  const model::Model& model = jumps_.compiled.model;
  throw AnalysisError(fmt::format("{}: at time {:.3g}, the reaction {} {}", model.file, time(),
                                  model.quantities[jumps_.channels[channel].reaction].id, fault));
}

}  // namespace propsynth::sim
