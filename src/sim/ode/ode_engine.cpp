#include "ode_engine.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <mutex>

#include "equilibration.hpp"
#include "exploring.hpp"
#include "sim/batches.hpp"
#include "sim/ode/tuning/thresholds.hpp"

namespace propsynth::sim {
namespace {

/// A population that all but dies out and grows back carries the error of its lowest point into the next peak.
constexpr double nominal_depth = 1e-6;

Watched watched_in(const CompiledModel& compiled, const Population& population, std::span<const View> views) {
  Watched watched;
  for (const View& view : views) {
    auto& columns = watched[view.times.back()];
    for (const std::string& column : view.columns) {
      double& level = columns.try_emplace(column, HUGE_VAL).first->second;
      if (const auto given = view.finest_levels.find(column); given != view.finest_levels.end())
        level = std::min(level, given->second);
      for (const std::string& state : magnified_states(compiled, population, column)) columns[state] = 0;
    }
  }
  return watched;
}

/// Whether a plan that serves `known` will do: it has seen each column to the same horizon, and at as fine a level.
bool covers(const Watched& known, const Watched& wanted) {
  return std::ranges::all_of(wanted, [&](const auto& view) {
    const auto seen = known.find(view.first);
    return seen != known.end() && std::ranges::all_of(view.second, [&](const auto& column) {
             const auto served = seen->second.find(column.first);
             return served != seen->second.end() && served->second <= column.second;
           });
  });
}

class OdeTrials final : public Trials {
 public:
  OdeTrials(const CompiledModel& compiled, const Population& population, const SolverSettings& settings,
            const std::vector<View>& views, std::size_t unknowns)
      : views_(compile_views(compiled, views)),
        simulator_(compiled, population, settings, views_),
        unknowns_(unknowns) {}

  const Batch& run(std::span<const double> values, Purpose purpose, std::size_t samples) override {
    simulator_.run({purpose, 0, values.size() / unknowns_ * samples, values, samples}, batch_);
    return batch_;
  }

 private:
  std::vector<CompiledView> views_;
  Simulator simulator_;
  std::size_t unknowns_;
  Batch batch_;
};

}  // namespace

class OdeEngine::Implementation {
 public:
  Implementation(const CompiledExperiment& experiment, const Protocol& setup)
      : shared_(experiment.running_model()),
        compiled_(*shared_),
        population_(compiled_, experiment.restated(setup),
                    setup.equilibrate ? std::make_shared<Equilibration>(experiment, setup) : nullptr),
        planner_(compiled_, population_, setup),
        unknowns_(setup.unknowns.size()),
        traits_{.negligible = population_.negligible(),
                .is_one_curve = population_.varied(false).empty(),
                .is_timed = is_timed(compiled_.system),
                .varied_parameters = population_.varied(true)} {}

  [[nodiscard]] const Population& population() const { return population_; }
  [[nodiscard]] const EngineTraits& traits() const { return traits_; }

  void run_nominal(const Request& request, const Observer& observer) const {
    const std::vector<CompiledView> views = compile_views(compiled_, request.views);
    Batch latest;
    Batch best;
    const auto attempt = [&](const SolverSettings& settings) {
      return Simulator(compiled_, population_, settings, views)
          .run({Purpose::nominal, request.first, request.count}, latest);
    };
    const Watched watched = watched_in(compiled_, population_, request.views);
    planner_.refine(planner_.for_levels(planner_.careful(watched.rbegin()->first, nominal_depth), watched), attempt,
                    [&] { std::swap(best, latest); });
    if (const InOrder in_order = observer(best)) in_order();
  }

  void run_samples(const Request& request, const Observer& observer) const {
    const std::vector<CompiledView> views = compile_views(compiled_, request.views);
    const TunedSettings& tuned = tuned_for(watched_in(compiled_, population_, request.views));
    const bool is_for_fitting = request.purpose == Purpose::pilot || request.purpose == Purpose::fit;
    const SolverSettings& settings = request.is_strict ? tuned.strict : is_for_fitting ? tuned.rough : tuned.exact;
    const auto make_filler = [&]() -> Filler {
      return [simulator = std::make_shared<Simulator>(compiled_, population_, settings, views)](
                 const Samples& samples, Batch& batch) { simulator->run(samples, batch); };
    };
    run_in_batches(request, observer, make_filler, tuned.steps);
  }

  [[nodiscard]] std::unique_ptr<Trials> trials(const std::vector<View>& views) const {
    return std::make_unique<OdeTrials>(
        compiled_, population_, planner_.for_trials(watched_in(compiled_, population_, views)), views, unknowns_);
  }

  [[nodiscard]] Path explore(const Exploration& exploration) const {
    return sim::explore(compiled_, population_, planner_, exploration);
  }

 private:
  const TunedSettings& tuned_for(const Watched& watched) const {
    const std::lock_guard lock(tuned_mutex_);
    const auto known =
        std::ranges::find_if(tuned_, [&](const TunedSettings& tuned) { return covers(tuned.served, watched); });
    return known != tuned_.end() ? *known : tuned_.emplace_back(planner_.economical(watched));
  }

  std::shared_ptr<const CompiledModel> shared_;
  const CompiledModel& compiled_;
  Population population_;
  Planner planner_;
  std::size_t unknowns_;
  EngineTraits traits_;
  mutable std::mutex tuned_mutex_;
  mutable std::deque<TunedSettings> tuned_;
};

OdeEngine::OdeEngine(const model::Model& model, const Protocol& setup, expr::Backend backend)
    : OdeEngine(CompiledExperiment(model, {&setup, 1}, backend), setup) {}

OdeEngine::OdeEngine(const CompiledExperiment& experiment, const Protocol& setup)
    : implementation_(std::make_unique<Implementation>(experiment, setup)) {}

OdeEngine::~OdeEngine() = default;

void OdeEngine::run(const Request& request, const Observer& observer) const {
  if (request.count == 0 || request.views.empty()) return;
  if (request.purpose == Purpose::nominal) return implementation_->run_nominal(request, observer);
  implementation_->run_samples(request, observer);
}

Path OdeEngine::explore(const Exploration& exploration) const { return implementation_->explore(exploration); }

std::unique_ptr<Trials> OdeEngine::trials(const std::vector<View>& views) const {
  return implementation_->trials(views);
}

EngineTraits OdeEngine::traits() const { return implementation_->traits(); }

std::vector<std::string> OdeEngine::varied() const { return implementation_->population().varied(false); }

}  // namespace propsynth::sim
