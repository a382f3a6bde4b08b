#include "simulator.hpp"

#include <algorithm>

namespace propsynth::sim {

using End = Outcome::End;

void Effort::add(const Outcome& outcome, const System& system, const expr::Memory& memory, std::size_t lane) {
  steps = std::max(steps, outcome.steps);
  first_step = first_step == 0 ? outcome.first_step : std::min(first_step, outcome.first_step);
  finished += outcome.end == End::horizon ? 1 : 0;
  out_of_steps += outcome.end == End::step_limit ? 1 : 0;
  peaks.resize(system.states.size());
  for (std::size_t i = 0; i < peaks.size(); ++i) {
    peaks[i] =
        std::max({peaks[i], memory[system.states[i].peak()][lane], std::abs(memory[system.states[i].value][lane])});
  }
}

std::size_t step_limit(const Stepper& stepper) {
  constexpr std::size_t instructions = 10'000'000'000;
  return std::max<std::size_t>(instructions / (stepper.cost + 2'000), 20'000);
}

Simulator::Simulator(const CompiledModel& compiled, const Population& population, Plan plan, const Columns& columns,
                     std::span<const double> times)
    : compiled_(compiled),
      population_(population),
      plan_(std::move(plan)),
      columns_(columns),
      times_(times),
      integrator_(compiled, population, plan_),
      watcher_(columns, integrator_.memory(), times) {}

Effort Simulator::run(const Samples& samples, model::Trajectories& out) {
  out.first = samples.first;
  out.samples = samples.count;
  out.columns = columns_.count;
  out.points = times_.size();
  out.values.resize(out.samples * out.columns * out.points);
  out.failures.resize(out.samples);
  out.redrawn = 0;

  Effort effort;
  for (std::size_t done = 0; done < samples.count; done += lanes) {
    const Samples pack{samples.purpose, samples.first + done, std::min(lanes, samples.count - done)};
    std::array<Outcome, lanes> outcomes = run_pack(pack, out.values.data() + done * out.columns * out.points, effort);
    for (std::size_t lane = 0; lane < pack.count; ++lane) {
      out.failures[done + lane] = std::move(outcomes[lane].failure);
      out.redrawn += outcomes[lane].redrawn ? 1 : 0;
    }
  }
  return effort;
}

std::array<Outcome, lanes> Simulator::run_pack(const Samples& samples, double* out, Effort& effort) {
  watcher_.write_to(out);
  std::array<Outcome, lanes> outcomes = integrator_.run(samples, times_.back(), watcher_);
  const std::size_t size = columns_.count * times_.size();
  for (std::size_t lane = 0; lane < samples.count; ++lane) {
    if (outcomes[lane].end != End::horizon) watcher_.abandon(lane);
    if (Simulator* fallback = fallback_for(outcomes[lane])) {
      std::vector<double> values(size);
      Effort with_retry = effort;
      const Outcome retried =
          fallback->run_pack({samples.purpose, samples.first + lane, 1}, values.data(), with_retry)[0];
      if (retried.end == End::horizon || plan_.stepper != &*compiled_.stiff) {
        std::ranges::copy(values, out + lane * size);
        outcomes[lane] = retried;
        effort = with_retry;
        continue;
      }
    }
    effort.add(outcomes[lane], compiled_.system, integrator_.memory(), lane);
  }
  return outcomes;
}

Simulator* Simulator::fallback_for(const Outcome& outcome) {
  if (!retries_ || outcome.end == End::horizon || outcome.end == End::invalid) return nullptr;
  const bool is_stiff = plan_.stepper == &*compiled_.stiff;
  // Short steps make the diagonal of an ordinary equation dominant, so only an algebraic one can stall on its pivot.
  if (is_stiff && (outcome.end != End::stalled || !compiled_.has_algebraic_states)) return nullptr;
  if (!fallback_) {
    Plan plan = plan_;
    plan.stepper = is_stiff ? &*compiled_.pivoted : &*compiled_.stiff;
    plan.most_steps = std::min(plan.most_steps, step_limit(*plan.stepper));
    fallback_ = std::make_unique<Simulator>(compiled_, population_, std::move(plan), columns_, times_);
    if (is_stiff) fallback_->forbid_retries();
  }
  return fallback_.get();
}

}  // namespace propsynth::sim
