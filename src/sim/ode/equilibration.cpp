#include "equilibration.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <utility>

#include "exploring.hpp"
#include "propsynth/error.hpp"
#include "propsynth/expr/rewrite.hpp"
#include "sim/population/adjustable.hpp"

namespace propsynth::sim {
namespace {

/// A hundredth of `settled_share`, so that the solver's error is not taken for movement.
constexpr double resting_rtol = 1e-7;
/// Of the time that the explored runs took to settle, since other samples may be slower.
constexpr double horizon_factor = 4;
constexpr double longer_attempt = 100;
/// Of the horizon, which may be many decades longer than the first transient.
constexpr double first_step_share = 1e-9;
/// For a model that starts at rest.
constexpr double least_settling_time = 1e-9;
/// A model that is still moving after so many steps is taken to oscillate.
constexpr std::size_t most_explored_steps = 25'000;
/// A run has settled only if it then stays still for this many times as long.
constexpr double still_for = 20;

constexpr std::size_t pilots = 4;
constexpr double farthest = 1e12;
constexpr double settled_share = 1e-5;  // Of a quantity's largest value.
constexpr double negligible = 1e-14;    // Of the largest of all quantities.

/// By quantity: whether it is part of the stimulus, or its initial assignment reads something that is.
std::vector<bool> stimulated(const model::Model& model, const Protocol& setup) {
  std::vector<bool> marked(model.quantities.size());
  for (const Protocol& part : {Protocol{.set = setup.set, .follow = setup.follow}, Protocol{.set = setup.before}}) {
    for (const std::size_t q : adjusted_quantities(model, part)) marked[q] = true;
  }
  for (bool grew = true; std::exchange(grew, false);) {
    for (std::size_t q = 0; q < marked.size(); ++q) {
      const model::Quantity& quantity = model.quantities[q];
      const auto reads = [&](std::size_t input) { return marked[input]; };
      // A species follows its compartment only to turn an amount into a concentration.
      if (marked[q] || !(quantity.rule || quantity.initial_is_assigned)) continue;
      marked[q] = std::ranges::any_of(expr::variables_in(quantity.rule.value_or(quantity.initial.value_or(0))), reads);
      grew |= marked[q];
    }
  }
  return marked;
}

double magnitude(std::span<const double> curve) {
  double largest = 0;
  for (const double value : curve) largest = std::max(largest, std::abs(value));
  return largest;
}

}  // namespace

Equilibration::Equilibration(const CompiledExperiment& experiment, const Protocol& setup)
    : compiled_(experiment.resting_model()),
      population_(*compiled_, experiment.resting(setup)),
      planner_(*compiled_, population_, {.rtol = setup.rtol.value_or(resting_rtol), .atol = setup.atol}) {
  const model::Model& model = compiled_->model;
  const std::vector<bool> restarts = stimulated(model, setup);
  for (const bool carried : {true, false}) {
    for (std::size_t q = 0; q < restarts.size(); ++q) {
      if (!compiled_->system.storage[q] || !compiled_->system.roles.varies[q] || restarts[q] == carried) continue;
      if (carried) carried_.push_back(q);
      columns_.push_back(model.quantities[q].id);
    }
  }
  double horizon = horizon_factor * time_to_settle();
  settings_ = planner_.careful(horizon);
  settings_.first_step = first_step_share * horizon;
  for (std::size_t attempt = 0; attempt < attempts; ++attempt, horizon *= longer_attempt) {
    // No two of these are a simple ratio apart, so that no oscillation looks still.
    views_.push_back(
        {Columns(*compiled_, columns_), {horizon / std::numbers::pi, horizon / std::numbers::phi, horizon}});
  }
  Batch batch;
  settings_ = planner_.refine(
      settings_,
      [&](const SolverSettings& settings) {
        return Simulator(*compiled_, population_, settings, {views_.data(), 1}).run({Purpose::pilot, 0, pilots}, batch);
      },
      [] {});
}

double Equilibration::time_to_settle() {
  double slowest = least_settling_time;
  tolerances_.resize(columns_.size());
  for (const Purpose purpose : {Purpose::nominal, Purpose::pilot}) {
    const Path path =
        explore(*compiled_, population_, planner_,
                {.purpose = purpose, .horizon = farthest, .most_steps = most_explored_steps, .columns = columns_});
    double largest = 0;
    for (const std::vector<double>& curve : path.curves) largest = std::max(largest, magnitude(curve));
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const std::vector<double>& curve = path.curves[column];
      tolerances_[column] = std::max({tolerances_[column], settled_share * magnitude(curve), negligible * largest});
      std::size_t k = curve.size();
      while (k > 0 && std::abs(curve[k - 1] - curve.back()) <= tolerances_[column]) --k;
      if (k < curve.size() && path.times[k] < path.times.back() / still_for) {
        slowest = std::max(slowest, path.times[k]);
        continue;
      }
      const std::string why = path.end == Path::End::failure ? path.failure
                                                             : fmt::format("{} is still changing at time {:.3g}",
                                                                           columns_[column], path.times.back());
      throw AnalysisError(fmt::format("{}: there is no steady state to start from: {}", compiled_->model.file, why));
    }
  }
  return slowest;
}

std::string Equilibration::unrest(const model::Trajectories& run, std::size_t sample) const {
  if (run.failed(sample)) return run.failures[sample];
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    const auto [low, high] = std::ranges::minmax(run.curve(sample, column));
    if (!(high - low <= std::max(tolerances_[column], settled_share * std::abs(high))))
      return columns_[column] + " is still changing";
  }
  return "";
}

model::Trajectories Equilibration::run(const Samples& samples) const {
  model::Trajectories result;
  result.reset(samples.first, samples.count, carried_.size(), 1);
  std::ranges::fill(result.failures, "not run");
  Batch batch;
  for (std::size_t attempt = 0;
       attempt < attempts && std::ranges::count(result.failures, "") < std::ssize(result.failures); ++attempt) {
    std::unique_ptr<Simulator>& simulator = simulators_.local()[attempt];
    if (!simulator)
      simulator = std::make_unique<Simulator>(*compiled_, population_, settings_, std::span(&views_[attempt], 1));
    simulator->run(samples, batch);
    for (std::size_t sample = 0; sample < samples.count; ++sample) {
      if (!result.failed(sample)) continue;
      const std::string why = unrest(batch[0], sample);
      result.failures[sample] = why.empty() ? "" : "no steady state was reached: " + why;
      for (std::size_t column = 0; column < carried_.size(); ++column)
        result.values[sample * carried_.size() + column] = batch[0].curve(sample, column).back();
    }
  }
  return result;
}

}  // namespace propsynth::sim
