#include "ssa_engine.hpp"

#include <algorithm>
#include <cmath>

#include "equilibration.hpp"
#include "exploring.hpp"
#include "jump_process.hpp"
#include "propsynth/model/select.hpp"

namespace propsynth::sim {
namespace {

/// A quantity that reads the time moves between jumps, and is then also looked at this often.
constexpr std::size_t looks_between_jumps = 10'001;

/// Observes a jump process.
class JumpTracker final : public Tracker {
 public:
  JumpTracker(const JumpModel& jumps, const Population& population, std::span<const View> views)
      : counting_(jumps.compiled, jumps.molecules),
        scalars_(counting_.make_scalars(jumps.scalars.end())),
        columns_(compile_columns(views)),
        process_(jumps, population, scalars_.end()),
        values_(columns_.size()) {
    process_.also_prepare(scalars_);
    for (std::size_t view = 0; view < views.size(); ++view) {
      for (const double time : views[view].times) agenda_.emplace_back(time, view);
    }
    std::ranges::sort(agenda_);
  }

  End follow(Purpose purpose, std::uint64_t sample, const std::function<bool(const Observation&)>& see) override {
    return run(purpose, sample, true, [&](const Observation& next, std::size_t /*view*/) { return see(next); });
  }

  template <typename See>
  End run(Purpose purpose, std::uint64_t sample, bool with_jumps, const See& see) {
    End end = process_.start(purpose, sample);
    const auto reach = [&](double time) {
      JumpProcess::Stop stop{};
      while ((stop = process_.advance(time, with_jumps)) == JumpProcess::Stop::jumped) {
        if (!see(observe(), 0)) return false;
      }
      if (stop == JumpProcess::Stop::failed) end.failure = process_.failure();
      return end.failure.empty();
    };
    for (const auto& [time, view] : agenda_) {
      if (!end.failure.empty() || !reach(time) || !see(observe(), view)) break;
    }
    return end;
  }

 private:
  std::vector<Scalars::Piece> compile_columns(std::span<const View> views) {
    std::vector<Scalars::Piece> pieces;
    for (const View& view : views) {
      for (const std::string& name : view.columns) pieces.push_back(scalars_.add(counting_.column(name)));
    }
    return pieces;
  }

  Observation observe() {
    for (std::size_t i = 0; i < columns_.size(); ++i) values_[i] = scalars_(columns_[i], process_.registers()) + 0.0;
    return {process_.time(), values_};
  }

  Counting counting_;
  Scalars scalars_;
  std::vector<Scalars::Piece> columns_;
  JumpProcess process_;
  std::vector<double> values_;
  std::vector<std::pair<double, std::size_t>> agenda_;
};

void fill(JumpTracker& tracker, std::span<const View> views, const Samples& samples, Batch& batch) {
  batch.resize(views.size());
  std::vector<std::size_t> first_column{0};
  for (std::size_t i = 0; i < views.size(); ++i) {
    batch[i].reset(samples.first, samples.count, views[i].columns.size(), views[i].times.size());
    std::ranges::fill(batch[i].values, NAN);
    first_column.push_back(first_column.back() + views[i].columns.size());
  }
  for (std::size_t sample = 0; sample < samples.count; ++sample) {
    std::vector<std::size_t> seen(views.size());
    const auto keep = [&](const Observation& next, std::size_t view) {
      model::Trajectories& out = batch[view];
      for (std::size_t column = 0; column < out.columns; ++column)
        out.values[(sample * out.columns + column) * out.points + seen[view]] =
            next.values[first_column[view] + column];
      ++seen[view];
      return true;
    };
    const Tracker::End end = tracker.run(samples.purpose, samples.first + sample, false, keep);
    for (model::Trajectories& out : batch) {
      out.failures[sample] = end.failure;
      out.redrawn += end.redrawn ? 1 : 0;
    }
  }
}

class SsaEngine final : public Engine {
 public:
  SsaEngine(const Bench& bench, const Setup& setup)
      : compiled_(bench.running_model()),
        population_(*compiled_, bench.restated(setup),
                    setup.equilibrate ? std::make_shared<Equilibration>(bench, setup) : nullptr),
        planner_(*compiled_, population_, setup),
        jumps_(*compiled_, population_, molecules_per_unit(*compiled_, population_, setup.molecules)) {}

  void run(const Request& request, const Observer& observer) const override {
    run_in_batches(request, observer, [&]() -> Filler {
      return [&, own = std::make_shared<JumpTracker>(jumps_, population_, request.views)](
                 const Samples& samples, Batch& batch) { fill(*own, request.views, samples, batch); };
    });
  }

  [[nodiscard]] Path explore(const Exploration& exploration) const override {
    return sim::explore(*compiled_, population_, planner_, exploration);
  }

  [[nodiscard]] Character character() const override {
    return {.may_be_noisy = true,
            .is_timed = is_timed(compiled_->system),
            .varied_parameters = population_.varied(true),
            .molecules = jumps_.molecules};
  }

  [[nodiscard]] std::unique_ptr<Tracker> tracker(const Tracking& tracking) const override {
    expr::PartFinder reads_time = dependence_on_time();
    const bool moves_between_jumps = std::ranges::any_of(tracking.columns, [&](const std::string& column) {
      return reads_time(compiled_->system.values[model::observable(compiled_->model, column).quantity]);
    });
    const View view{model::Grid{tracking.until, moves_between_jumps ? looks_between_jumps : 2}.times(),
                    tracking.columns};
    return std::make_unique<JumpTracker>(jumps_, population_, std::span(&view, 1));
  }

 private:
  std::shared_ptr<const CompiledModel> compiled_;
  Population population_;
  Planner planner_;
  JumpModel jumps_;
};

}  // namespace

std::unique_ptr<Engine> make_ssa_engine(const Bench& bench, const Setup& setup) {
  return std::make_unique<SsaEngine>(bench, setup);
}

}  // namespace propsynth::sim
