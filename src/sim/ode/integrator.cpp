#include "integrator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/ode/algebra/consistency.hpp"

namespace propsynth::sim {
namespace {

using End = SampleResult::End;
using expr::Pack;

// Initial assignments and algebraic equations take turns until no value moves by this share.
constexpr int most_initial_rounds = 100;
constexpr double initial_tolerance = 1e-10;

// These are shares of the time.
/// Keeps rounding from putting a delayed time just before the jump that it has reached.
constexpr double past_a_jump = 1e-12;
/// A singular instant is skipped by this much, and not again until the time has grown by the factor.
constexpr double skipped_share = 1e-10;
constexpr double growth_between_skips = 1.001;
/// A step this short changes only the last digits of the time.
constexpr double stalled_share = 1e-14;

/// A switch has flipped back at once if that took under this share of a zigzag's step.
constexpr double bounce_share = 1e-3;
/// No unit makes a real quantity this large.
constexpr double unbounded = 1e100;

constexpr double most_growth = 6;
constexpr double most_shrinking = 0.1;
constexpr int most_rejections = 60;
/// An error that outlasts this many shorter steps is that of a transient far faster than they are. It tells nothing of
/// how much faster, so the step then shrinks as fast as it may.
constexpr int telling_rejections = 6;
constexpr int most_stalls = 300;
/// Where the flow on both sides of a switch points at it, the switch flips back at once, for ever. After this many
/// such flips a lane holds its modes for a short while instead, and so zigzags along the boundary.
constexpr int most_bounces = 12;
constexpr double zigzag_share = 1e-4;
/// A delay that shrinks to nothing must not take the step with it.
constexpr double least_lag_share = 1e-3;
/// A few steps that each multiply the time by this could pass over a whole phase of growth.
constexpr double long_step_ratio = 1.5;

}  // namespace

Integrator::Integrator(const CompiledModel& compiled, const Population& population, const SolverSettings& settings)
    : compiled_(compiled),
      system_(compiled.system),
      population_(population),
      settings_(settings),
      memory_(compiled.make_memory()),
      start_(compiled.start, memory_),
      advance_(compiled.advance, memory_),
      land_(compiled.land, memory_),
      lags_(compiled.lags, memory_),
      step_(settings.stepper->bind(memory_)),
      crossings_(compiled.crossings, memory_),
      events_(compiled.events, memory_,
              [this](std::size_t lane) {
                return !compiled_.has_algebraic_states || make_consistent(system_, equations(), memory_, lane);
              }),
      history_(system_, memory_),
      small_values_(compiled, memory_, settings.atol, settings.rtol, settings.stepper->cost) {
  memory_.past = &history_;
  population.fill(memory_);
  memory_.fill(slot::rtol, settings.rtol);
  for (std::size_t i = 0; i < system_.states.size(); ++i) memory_.fill(system_.states[i].atol(), settings.atol[i]);
}

Equations::Lane& Integrator::equations() {
  return equations_ ? *equations_ : equations_.emplace(*compiled_.equations, memory_);
}

std::span<SampleResult> Integrator::run(const Samples& samples, double horizon, Watcher& watcher,
                                        const std::function<void()>& rewind) {
  horizon_ = horizon;
  watcher_ = &watcher;
  small_values_.reset();
  for (;; rewind()) {
    integrate(samples);
    bool is_revised = false;
    for (std::size_t lane = 0; lane < samples.count; ++lane) {
      is_revised |= small_values_.revise(lane, outcomes_[lane].end == End::step_limit);
      outcomes_[lane].lowered = small_values_.lowered(lane);
    }
    if (!is_revised) return std::span(outcomes_).first(samples.count);
  }
}

void Integrator::integrate(const Samples& samples) {
  begin(samples);
  while (active_ != 0) {
    Pack until = propose();
    (*step_)(active_);
    if (std::ranges::any_of(std::span(memory_[slot::lowest], memory_.lanes()), [](double end) { return end < 0; }))
      hold_at_zero();
    Lanes stepped = 0;
    for (std::size_t lane = 0; lane < memory_.lanes(); ++lane) {
      if (has(active_, lane) && accept(lane)) stepped |= 1U << lane;
    }
    const Lanes crossed = system_.switches.empty() ? 0 : crossings_.find(stepped & ~sliding_, until);
    for (std::size_t lane = 0; lane < memory_.lanes() && !system_.lags.empty(); ++lane) {
      if (has(stepped, lane)) history_.record(lane);
    }
    watcher_->interval(stepped, until);

    memory_.store(slot::query, until);
    move(land_, crossed);
    move(advance_, stepped & ~crossed);
    if (settings_.follows_growth) watch_small_values(stepped, crossed, until);
    for (std::size_t lane = 0; lane < memory_.lanes(); ++lane) {
      if (has(stepped, lane)) arrive(lane, until[lane], has(crossed, lane));
    }
  }
}

void Integrator::watch_small_values(Lanes stepped, Lanes crossed, const Pack& until) {
  for (std::size_t lane = 0; lane < memory_.lanes(); ++lane) {
    if (!has(stepped, lane)) continue;
    const bool is_break = has(crossed, lane) || until[lane] >= std::min(horizon_, events_.next_time(lane));
    small_values_.stepped(lane, outcomes_[lane].steps, is_break, until[lane] > long_step_ratio * time(lane));
  }
  small_values_.test();
}

void Integrator::begin(const Samples& samples) {
  if (compiled_.has_algebraic_states) population_.fill(memory_);
  const Population::Drawn drawn = population_.draw(samples, memory_, start_);
  active_ = (1U << samples.count) - 1;
  sliding_ = 0;
  Lanes unsolved = 0;
  for (std::size_t lane = 0; lane < samples.count; ++lane) {
    controls_[lane] = {.step = settings_.first_step};
    outcomes_[lane] = {.redrawn = has(drawn.redrawn, lane)};
    events_.restart(lane, population_.key(samples.purpose, samples.number(lane)));
    if (!system_.roles.unknown.empty() && !solve_initial_values(lane)) unsolved |= 1U << lane;
  }
  step_->prepare();
  small_values_.restart();
  if (floors_) floors_->prepare();
  watcher_->prepare();
  for (std::size_t lane = 0; lane < samples.count; ++lane) {
    history_.restart(lane);
    if (!drawn.failures[lane].empty()) {
      fail(lane, End::invalid, drawn.failures[lane]);
    } else if (has(unsolved, lane)) {
      fail(lane, End::invalid, "the algebraic equations have no solution");
    } else {
      settle(lane, false);
    }
    if (horizon_ <= 0) active_ &= ~(1U << lane);
  }
}

/// Initial assignments may read algebraic variables, and the other way round, so the two take turns.
bool Integrator::solve_initial_values(std::size_t lane) {
  for (int round = 0; round < most_initial_rounds; ++round) {
    if (!events_.set_switches(lane, false)) return false;
    bool changed = false;
    for (const std::size_t q : system_.roles.unknown) {
      const Storage& storage = system_.storage[q].value();
      const double solved = memory_[storage.value][lane];
      changed = changed || !(std::abs(solved - memory_[storage.given][lane]) <= initial_tolerance * std::abs(solved));
      memory_[storage.given][lane] = solved;
    }
    start_();
    if (!changed) return true;
  }
  return false;
}

/// Sets each lane's step, and returns where it would end.
Pack Integrator::propose() {
  if (!system_.lags.empty()) lags_();
  Pack until = memory_.load(slot::time);
  for (std::size_t lane = 0; lane < memory_.lanes(); ++lane) {
    if (!has(active_, lane)) continue;
    const double now = time(lane);
    double step = controls_[lane].step;
    if (now > 0)
      step =
          std::min(step, std::max(settings_.first_step, now * (has(sliding_, lane) ? zigzag_share : settings_.stride)));
    if (!system_.lags.empty()) step = std::min(step, longest_delayed_step(lane));
    const double stop = std::min(horizon_, events_.next_time(lane));
    const bool reaches = now + step >= stop;
    memory_[slot::step][lane] = reaches ? stop - now : step;
    until[lane] = reaches ? stop : now + step;
  }
  return until;
}

/// A step must not read a past that is not there yet, nor pass over what happened in it.
double Integrator::longest_delayed_step(std::size_t lane) {
  const double now = time(lane);
  double longest = HUGE_VAL;
  for (std::size_t i = 0; i < system_.lags.size(); ++i) {
    const double lag = memory_[compiled_.lag_values + i][lane];
    if (!(lag > 0)) continue;
    const double then = now - lag;
    const double readable = history_.readable_until(lane, then + past_a_jump * (now + lag)) - then;
    longest = std::min({longest, std::max(lag, least_lag_share * now), readable});
  }
  return longest;
}

void Integrator::hold_at_zero() {
  if (!floors_) floors_.emplace(*compiled_.floors, memory_).prepare();
  (*floors_)();
}

bool Integrator::accept(std::size_t lane) {
  Control& control = controls_[lane];
  SampleResult& outcome = outcomes_[lane];
  const double step = memory_[slot::step][lane];
  const double growth = memory_[slot::growth][lane];
  if (++outcome.steps > settings_.most_steps) {
    fail(lane, End::step_limit, fmt::format("the limit of {} steps was reached", settings_.most_steps));
    return false;
  }
  if (!(memory_[slot::error][lane] <= 1)) {
    control.step =
        step * (growth > most_shrinking && control.rejections < telling_rejections ? growth : most_shrinking);
    if (++control.rejections > most_rejections) get_unstuck(lane);
    return false;
  }
  // A step that was cut short to meet a stop says little about how long the next can be.
  const double grown = step * std::min(growth, control.rejections > 0 ? 1 : most_growth);
  control.step = growth >= 1 ? std::max(grown, std::min(control.step, step * growth)) : grown;
  control.rejections = 0;
  if (outcome.first_step == 0) outcome.first_step = step;
  return true;
}

/// Algebraic equations can be singular for an instant, where one solution gives way to another.
void Integrator::get_unstuck(std::size_t lane) {
  Control& control = controls_[lane];
  if (!compiled_.has_algebraic_states || time(lane) <= control.skipped_to)
    return fail(lane, End::stalled, why_stalled(lane));
  time(lane) = std::min(time(lane) + skipped_share * std::max(time(lane), settings_.first_step), horizon_);
  control = {.step = settings_.first_step, .skipped_to = time(lane) * growth_between_skips};
  settle(lane, true);
}

void Integrator::move(expr::Frame& frame, Lanes moving) {
  if (moving == 0) return;
  for (std::size_t lane = 0; lane < memory_.lanes(); ++lane) memory_[slot::move][lane] = has(moving, lane) ? 1 : 0;
  frame();
}

void Integrator::arrive(std::size_t lane, double new_time, bool crossed) {
  Control& control = controls_[lane];
  const double passed = new_time - time(lane);
  time(lane) = new_time;
  control.stalls = passed > stalled_share * new_time ? 0 : control.stalls + 1;
  if (control.stalls > most_stalls) return fail(lane, End::stalled, why_stalled(lane));

  const bool slid = has(sliding_, lane);
  if (crossed || slid) {
    if (!slid && passed <= bounce_share * zigzag_share * new_time) ++control.bounces;
    sliding_ &= ~(1U << lane);
    if (control.bounces > most_bounces) {
      sliding_ |= 1U << lane;
      control.bounces = most_bounces;
    }
  } else {
    control.bounces = std::max(control.bounces - 1, 0);
  }
  if (crossed || slid || new_time >= events_.next_time(lane)) {
    settle(lane, crossed || slid);
  } else if (new_time >= horizon_) {
    watcher_->instant(lane);
  }
  if (new_time >= horizon_) active_ &= ~(1U << lane);
}

void Integrator::settle(std::size_t lane, bool arrived) {
  const std::string failure = events_.settle(lane, arrived);
  if (!failure.empty()) return fail(lane, End::invalid, failure);
  history_.mark_break(lane);
  watcher_->instant(lane);
}

void Integrator::fail(std::size_t lane, End end, const std::string& cause) {
  outcomes_[lane].end = end;
  outcomes_[lane].failure = fmt::format("at time {:.6g}, {}", time(lane), cause);
  active_ &= ~(1U << lane);
}

std::string Integrator::why_stalled(std::size_t lane) {
  const std::vector<double> y = equations().load(lane);
  std::vector<double> rates;
  equations().rates(y, rates, time(lane));
  std::size_t fastest = 0;
  const auto speed = [&](std::size_t i) {
    return std::abs(rates[i]) / (std::abs(y[i]) + settings_.atol[i] / settings_.rtol);
  };
  for (std::size_t i = 0; i < y.size(); ++i) {
    if (std::abs(y[i]) > unbounded) return fmt::format("{} grows without bound", system_.states[i].id);
    if (speed(i) > speed(fastest)) fastest = i;
  }
  for (std::size_t i = 0; i < y.size(); ++i) {
    if (!std::isfinite(rates[i]))
      return fmt::format("the rate of change of {} is {}", system_.states[i].id,
                         std::isnan(rates[i]) ? "not a number" : "infinite");
  }
  if (y.empty()) return "events pile up without end";
  return fmt::format("no step is short enough to go on; {} changes fastest, and is {:.3g}", system_.states[fastest].id,
                     y[fastest]);
}

}  // namespace propsynth::sim
