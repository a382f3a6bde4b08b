#include "propsynth/sim/ode_engine.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>

#include "equilibration.hpp"
#include "exploring.hpp"

namespace propsynth::sim {
namespace {

/// A population that all but dies out and grows back carries the error of its lowest point into the next peak.
constexpr double nominal_depth = 1e-6;

/// Small enough for the cache, and for a sequential test to stop soon; large enough to hide the cost of a task.
std::size_t batch_size(const Request& request) {
  constexpr std::size_t cached_values = 262'144;
  std::size_t values = 1;
  for (const View& view : request.views) values += view.columns.size() * view.times.size();
  return std::clamp(lanes * (cached_values / (lanes * values)), lanes, std::size_t{32});
}

Watched watched_in(const Request& request) {
  Watched watched;
  for (const View& view : request.views) watched[view.times.back()].insert(view.columns.begin(), view.columns.end());
  return watched;
}

/// Whether a plan that was tuned for `known` will do: it has seen each horizon and each column.
bool covers(const Watched& known, const Watched& wanted) {
  const auto is_known = [&](const std::string& column) {
    return std::ranges::any_of(known, [&](const auto& view) { return view.second.contains(column); });
  };
  return std::ranges::all_of(wanted, [&](const auto& view) {
    return known.contains(view.first) && std::ranges::all_of(view.second, is_known);
  });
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
  Implementation(const Bench& bench, const Setup& setup)
      : shared_(bench.running_model()),
        compiled_(*shared_),
        population_(compiled_, bench.restated(setup),
                    setup.equilibrate ? std::make_shared<Equilibration>(bench, setup) : nullptr),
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
    planner_.refine(planner_.careful(watched_in(request).rbegin()->first, nominal_depth), attempt,
                    [&] { std::swap(best, latest); });
    if (const InOrder in_order = observer(best)) in_order();
  }

  void run_samples(const Request& request, const Observer& observer) const {
    const std::vector<CompiledView> views = compile_views(compiled_, request.views);
    const Plans& plans = plans_for(watched_in(request));
    const Plan& plan = request.purpose == Purpose::pilot || request.purpose == Purpose::fit ? plans.rough : plans.exact;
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
    return sim::explore(compiled_, population_, planner_, exploration);
  }

 private:
  const Plans& plans_for(const Watched& watched) const {
    const std::lock_guard lock(plans_mutex_);
    const auto known = std::ranges::find_if(plans_, [&](const auto& entry) { return covers(entry.first, watched); });
    return known != plans_.end() ? known->second : plans_.emplace_back(watched, planner_.economical(watched)).second;
  }

  std::shared_ptr<const CompiledModel> shared_;
  const CompiledModel& compiled_;
  Population population_;
  Planner planner_;
  mutable std::mutex plans_mutex_;
  mutable std::deque<std::pair<Watched, Plans>> plans_;
};

OdeEngine::OdeEngine(const model::Model& model, const Setup& setup, expr::Backend backend)
    : OdeEngine(Bench(model, {&setup, 1}, backend), setup) {}

OdeEngine::OdeEngine(const Bench& bench, const Setup& setup)
    : implementation_(std::make_unique<Implementation>(bench, setup)) {}

OdeEngine::~OdeEngine() = default;

void OdeEngine::run(const Request& request, const Observer& observer) const {
  if (request.count == 0 || request.views.empty()) return;
  if (request.purpose == Purpose::nominal) return implementation_->run_nominal(request, observer);
  implementation_->run_samples(request, observer);
}

Path OdeEngine::explore(const Exploration& exploration) const { return implementation_->explore(exploration); }

double OdeEngine::negligible() const { return implementation_->population().negligible(); }

std::vector<std::string> OdeEngine::varied() const { return implementation_->population().varied(false); }

std::vector<std::string> OdeEngine::varied_parameters() const { return implementation_->population().varied(true); }

}  // namespace propsynth::sim
