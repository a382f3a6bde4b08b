#include "simulator.hpp"

#include <algorithm>

namespace propsynth::sim {

using End = SampleResult::End;

void SolverStats::add(const SampleResult& outcome, const System& system, const expr::Memory& memory, std::size_t lane) {
  if (outcome.end != End::step_limit) steps = std::max(steps, outcome.steps);
  first_step = first_step == 0 ? outcome.first_step : std::min(first_step, outcome.first_step);
  finished += outcome.end == End::horizon ? 1 : 0;
  out_of_steps += outcome.end == End::step_limit ? 1 : 0;
  peaks.resize(system.states.size());
  for (std::size_t i = 0; i < peaks.size(); ++i) {
    peaks[i] =
        std::max({peaks[i], memory[system.states[i].peak()][lane], std::abs(memory[system.states[i].value][lane])});
  }
  for (const auto& [state, atol] : outcome.lowered) {
    double& lowest = lowered.try_emplace(state, atol).first->second;
    lowest = std::min(lowest, atol);
  }
}

void SolverStats::tighten(std::vector<double>& atol) const {
  for (const auto& [state, lowest] : lowered) atol[state] = std::min(atol[state], lowest);
}

std::size_t step_limit(const Stepper& stepper) {
  constexpr std::size_t instructions = 10'000'000'000;
  // The integrator's own work and the watchers' come on top of the kernel's.
  constexpr std::size_t overhead = 2'000;
  // However large a model is, it gets enough steps to settle.
  constexpr std::size_t least_steps = 20'000;
  return std::max(instructions / (stepper.cost + overhead), least_steps);
}

Simulator::Simulator(const CompiledModel& compiled, const Population& population, SolverSettings settings,
                     std::span<const CompiledView> views)
    : compiled_(compiled),
      population_(population),
      settings_(std::move(settings)),
      views_(views),
      integrator_(compiled, population, settings_),
      watcher_(views, integrator_.memory()) {
  for (const CompiledView& view : views) horizon_ = std::max(horizon_, view.times.back());
}

SolverStats Simulator::run(const Samples& samples, Batch& out) {
  out.resize(views_.size());
  for (std::size_t i = 0; i < views_.size(); ++i) {
    out[i].reset(samples.first, samples.count, views_[i].columns.count, views_[i].times.size());
  }
  SolverStats stats;
  const std::size_t lanes = compiled_.backend.lanes;
  for (std::size_t done = 0; done < samples.count; done += lanes) {
    const Samples pack = samples.part(samples.first + done, std::min<std::uint64_t>(lanes, samples.count - done));
    const std::span<SampleResult> outcomes = run_pack(pack, out, stats);
    for (model::Trajectories& view : out) {
      for (std::size_t lane = 0; lane < pack.count; ++lane) {
        view.failures[done + lane] = outcomes[lane].failure;
        view.redrawn += outcomes[lane].redrawn ? 1 : 0;
      }
    }
  }
  return stats;
}

std::span<SampleResult> Simulator::run_pack(const Samples& samples, Batch& out, SolverStats& stats) {
  const auto rewind = [&] { watcher_.write_to(out, samples.first - out.front().first); };
  rewind();
  std::span<SampleResult> outcomes = integrator_.run(samples, horizon_, watcher_, rewind);
  for (std::size_t lane = 0; lane < samples.count; ++lane) {
    if (outcomes[lane].end != End::horizon) watcher_.abandon(lane);
    if (Simulator* fallback = fallback_for(outcomes[lane])) {
      outcomes[lane] = fallback->run_pack(samples.part(samples.first + lane, 1), out, stats)[0];
    } else {
      stats.add(outcomes[lane], compiled_.system, integrator_.memory(), lane);
    }
  }
  return outcomes;
}

Simulator* Simulator::fallback_for(const SampleResult& outcome) {
  if (!retries_ || outcome.end == End::horizon || outcome.end == End::invalid) return nullptr;
  const bool is_stiff = settings_.stepper == &*compiled_.stiff;
  // Short steps make the diagonal of an ordinary equation dominant, so only an algebraic one can stall on its pivot.
  if (is_stiff && (outcome.end != End::stalled || !compiled_.has_algebraic_states)) return nullptr;
  if (!fallback_) {
    SolverSettings settings = settings_;
    settings.stepper = is_stiff ? &*compiled_.pivoted : &*compiled_.stiff;
    settings.most_steps = std::min(settings.most_steps, step_limit(*settings.stepper));
    fallback_ = std::make_unique<Simulator>(compiled_, population_, std::move(settings), views_);
    if (is_stiff) fallback_->forbid_retries();
  }
  return fallback_.get();
}

}  // namespace propsynth::sim
