#include "propsynth/sim/ode_engine.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "planner.hpp"

namespace propsynth::sim {
namespace {

constexpr double exploring_rtol = 1e-6;
/// A population that all but dies out and grows back carries the error of its lowest point into the next peak.
constexpr double nominal_depth = 1e-6;

/// Small enough for the cache, and for a sequential test to stop soon; large enough to hide the cost of a task.
std::size_t batch_size(const Request& request) {
  constexpr std::size_t cached_values = 262'144;
  std::size_t values = 1;
  for (const View& view : request.views) values += view.columns.size() * view.times.size();
  return std::clamp(lanes * (cached_values / (lanes * values)), lanes, std::size_t{32});
}

std::set<double> horizons_of(const Request& request) {
  std::set<double> horizons;
  for (const View& view : request.views) horizons.insert(view.times.back());
  return horizons;
}

/// What one batch in flight needs.
struct Berth {
  Samples samples;
  std::unique_ptr<Simulator> simulator;
  Batch batch;
  InOrder in_order;
};

}  // namespace

class OdeEngine::Implementation {
 public:
  Implementation(const model::Model& model, const Setup& setup, expr::Backend backend)
      : compiled_(model, adjusted_quantities(model, setup), backend),
        population_(compiled_, setup),
        planner_(compiled_, population_, setup) {}

  [[nodiscard]] const Population& population() const { return population_; }

  void run_nominal(const Request& request, const Observer& observer) const {
    const std::vector<CompiledView> views = compile_views(compiled_, request.views);
    Batch latest;
    Batch best;
    const auto attempt = [&](const Plan& plan) {
      return Simulator(compiled_, population_, plan, views)
          .run({Purpose::nominal, request.first, request.count}, latest);
    };
    planner_.refine(planner_.careful(*horizons_of(request).rbegin(), nominal_depth), attempt,
                    [&] { std::swap(best, latest); });
    if (const InOrder in_order = observer(best)) in_order();
  }

  void run_samples(const Request& request, const Observer& observer) const {
    const std::vector<CompiledView> views = compile_views(compiled_, request.views);
    const Plan& plan = plan_for(horizons_of(request));
    const std::size_t size = batch_size(request);
    const auto threads = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
    // Batches finish in order, so by the time a berth comes round again it is free.
    std::vector<Berth> berths(threads == 1 ? 1 : 2 * threads);
    std::uint64_t issued = 0;
    std::atomic<bool> stopped = false;

    const auto issue = [&](tbb::flow_control& flow) -> Berth* {
      if (stopped || issued >= request.count) {
        flow.stop();
        return nullptr;
      }
      Berth& berth = berths[issued / size % berths.size()];
      berth.samples = {request.purpose, request.first + issued, std::min<std::uint64_t>(size, request.count - issued)};
      issued += size;
      return &berth;
    };
    const auto simulate = [&](Berth* berth) {
      if (stopped) return berth;
      if (!berth->simulator) berth->simulator = std::make_unique<Simulator>(compiled_, population_, plan, views);
      berth->simulator->run(berth->samples, berth->batch);
      berth->in_order = observer(berth->batch);
      return berth;
    };
    const auto deliver = [&](Berth* berth) {
      if (!stopped && berth->in_order && !berth->in_order()) stopped = true;
      berth->in_order = nullptr;
    };
    tbb::parallel_pipeline(berths.size(),
                           tbb::make_filter<void, Berth*>(tbb::filter_mode::serial_in_order, issue) &
                               tbb::make_filter<Berth*, Berth*>(tbb::filter_mode::parallel, simulate) &
                               tbb::make_filter<Berth*, void>(tbb::filter_mode::serial_in_order, deliver));
  }

  [[nodiscard]] Path explore(const Exploration& exploration) const {
    const Columns columns(compiled_, exploration.columns);
    Plan plan = planner_.careful(exploration.horizon);
    plan.rtol = std::max(plan.rtol, exploring_rtol);
    plan.first_step = 1e-9 * std::min(exploration.horizon, 1.0);
    plan.most_steps = std::min(plan.most_steps, exploration.most_steps);
    // Even a model at rest is looked at in every decade of time.
    plan.stride = 0.25;

    Path latest;
    Path best;
    const auto attempt = [&](const Plan& tried) {
      latest = {};
      Integrator integrator(compiled_, population_, tried);
      PathWatcher watcher(columns, integrator.memory(), latest);
      Outcome outcome = integrator.run({exploration.purpose, exploration.sample, 1}, exploration.horizon, watcher)[0];
      latest.end = outcome.end == Outcome::End::horizon      ? Path::End::horizon
                   : outcome.end == Outcome::End::step_limit ? Path::End::step_limit
                                                             : Path::End::failure;
      latest.failure = outcome.failure;
      // Here the step limit is a budget that the caller expects to spend.
      if (outcome.end == Outcome::End::step_limit) outcome.end = Outcome::End::horizon;
      Effort effort;
      effort.add(outcome, compiled_.system, integrator.memory(), 0);
      if (!best.times.empty() && (latest.times.empty() || latest.times.back() < 0.1 * best.times.back()))
        effort.finished = 0;
      return effort;
    };
    planner_.refine(plan, attempt, [&] { std::swap(best, latest); });
    return best;
  }

 private:
  const Plan& plan_for(const std::set<double>& horizons) const {
    const std::lock_guard lock(plans_mutex_);
    const auto known = plans_.find(horizons);
    return known != plans_.end() ? known->second
                                 : plans_.emplace(horizons, planner_.economical(horizons)).first->second;
  }

  CompiledModel compiled_;
  Population population_;
  Planner planner_;
  mutable std::mutex plans_mutex_;
  mutable std::map<std::set<double>, Plan> plans_;
};

OdeEngine::OdeEngine(const model::Model& model, const Setup& setup, expr::Backend backend)
    : implementation_(std::make_unique<Implementation>(model, setup, backend)) {}

OdeEngine::~OdeEngine() = default;

void OdeEngine::run(const Request& request, const Observer& observer) const {
  if (request.count == 0 || request.views.empty()) return;
  if (request.purpose == Purpose::nominal) return implementation_->run_nominal(request, observer);
  implementation_->run_samples(request, observer);
}

Path OdeEngine::explore(const Exploration& exploration) const { return implementation_->explore(exploration); }

std::vector<std::string> OdeEngine::varied() const { return implementation_->population().varied(false); }

std::vector<std::string> OdeEngine::varied_parameters() const { return implementation_->population().varied(true); }

}  // namespace propsynth::sim
