#include "ssa_engine.hpp"

#include <algorithm>
#include <cmath>

#include "jump_process.hpp"
#include "sim/model_engine.hpp"

#include "propsynth/error.hpp"

namespace propsynth::sim {
namespace {

/// Of the horizon. Near time 0, halving down to adjacent numbers would take a thousand rounds.
constexpr double shortest_stride = 1e-18;

/// A quantity that reads the time moves between jumps. It is looked at before it can move by this share of its size.
constexpr double most_unseen = 1e-3;

/// Observes a jump process.
class JumpTracker final : public Tracker {
 public:
  JumpTracker(const JumpModel& jumps, const Population& population, std::span<const View> views, Accuracy accuracy)
      : counting_(jumps.compiled, jumps.molecules),
        scalars_(counting_.make_scalars(jumps.scalars.end())),
        columns_(compile_columns(views)),
        process_(jumps, population, scalars_.end(), accuracy),
        values_(columns_.size()),
        sizes_(columns_.size()),
        scratch_(scalars_.end()),
        is_search_(accuracy == Accuracy::search) {
    process_.also_prepare(scalars_);
    for (std::size_t view = 0; view < views.size(); ++view) {
      for (const double time : views[view].times) agenda_.emplace_back(time, view);
    }
    std::ranges::sort(agenda_);
  }

  End follow(const Samples& samples, const std::function<bool(const Observation&)>& see) override {
    return attempt(samples, [&] {
      const double until = agenda_.back().first;
      std::ranges::fill(sizes_, 0);
      double stride = until;
      while (see(observe()) && process_.time() < until) {
        const double now = process_.time();
        if (!timed_.empty()) stride = safe_stride(std::min(2 * stride, until - now));
        const double next = timed_.empty() ? until : std::clamp(now + stride, model::next_instant(now), until);
        if (process_.advance(next, true) == JumpProcess::Stop::failed) return;
      }
    });
  }

  /// At the views' times alone.
  template <typename See>
  End run(const Samples& samples, const See& see) {
    return attempt(samples, [&] {
      for (const auto& [time, view] : agenda_) {
        if (process_.advance(time, false) == JumpProcess::Stop::failed) return;
        see(observe(), view);
      }
    });
  }

 private:
  /// What is otherwise an error in the model, such as a negative rate, may in a search be only that of one row.
  End attempt(const Samples& samples, const auto& go_on) {
    try {
      const End end = process_.start(samples);
      if (end.failure.empty()) go_on();
      return {process_.failure(), end.redrawn};
    } catch (const AnalysisError& error) {
      if (!is_search_) throw;
      return {error.what()};
    }
  }

  std::vector<Scalars::Piece> compile_columns(std::span<const View> views) {
    std::vector<Scalars::Piece> pieces;
    expr::PartFinder reads_time = dependence_on_time();
    for (const View& view : views) {
      for (const std::string& name : view.columns) {
        const Expr column = counting_.column(name);
        if (reads_time(column)) timed_.push_back(pieces.size());
        pieces.push_back(scalars_.add(column));
      }
    }
    return pieces;
  }

  /// Halves a stride until no timed column can move far in it. Where one jumps, that ends at a single instant.
  double safe_stride(double stride) {
    const double now = process_.time();
    const double shortest = std::max(model::next_instant(now) - now, shortest_stride * agenda_.back().first);
    for (const std::size_t i : timed_) {
      if (std::isfinite(values_[i])) sizes_[i] = std::max(sizes_[i], std::abs(values_[i]));
      const auto range_in = [&](double span) {
        return scalars_.enclose(columns_[i], process_.registers(), slot::time, {now, now + span}, scratch_);
      };
      if (sizes_[i] == 0) {
        const auto [low, high] = range_in(agenda_.back().first - now);
        sizes_[i] = std::isfinite(high - low) ? most_unseen * (high - low) : 0;
      }
      const auto moves_far = [&](Interval range) { return range.high - range.low > most_unseen * sizes_[i]; };
      while (stride > shortest && moves_far(range_in(stride))) stride /= 2;
    }
    return stride;
  }

  Observation observe() {
    for (std::size_t i = 0; i < columns_.size(); ++i) values_[i] = scalars_(columns_[i], process_.registers()) + 0.0;
    return {process_.time(), values_};
  }

  Counting counting_;
  Scalars scalars_;
  std::vector<std::size_t> timed_;  ///< The columns that read the time.
  std::vector<Scalars::Piece> columns_;
  JumpProcess process_;
  std::vector<double> values_;
  std::vector<double> sizes_;
  std::vector<Interval> scratch_;
  bool is_search_;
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
    };
    const Tracker::End end = tracker.run(samples.part(samples.first + sample, 1), keep);
    for (model::Trajectories& out : batch) {
      out.failures[sample] = end.failure;
      out.redrawn += end.redrawn ? 1 : 0;
    }
  }
}

class SsaEngine final : public ModelEngine {
 public:
  SsaEngine(std::shared_ptr<const CompiledExperiment> experiment, const Protocol& setup)
      : ModelEngine(std::move(experiment), setup),
        jumps_(compiled_, population_, molecules_per_unit(compiled_, population_, setup.molecules)) {
    traits_.kind = EngineTraits::Kind::ssa;
    traits_.molecules = jumps_.molecules;
  }

  [[nodiscard]] std::unique_ptr<Sampler> sampler(const std::vector<View>& views, Accuracy accuracy) const override {
    return batch_sampler(views, [this, views, accuracy]() -> Filler {
      return [views, own = std::make_shared<JumpTracker>(jumps_, population_, views, accuracy)](
                 const Samples& samples, Batch& batch) { fill(*own, views, samples, batch); };
    });
  }

  [[nodiscard]] std::unique_ptr<Tracker> tracker(const Tracking& tracking) const override {
    const View view{{tracking.until}, tracking.columns};
    return std::make_unique<JumpTracker>(jumps_, population_, std::span(&view, 1), tracking.accuracy);
  }

 private:
  JumpModel jumps_;
};

}  // namespace

std::shared_ptr<const Engine> make_ssa_engine(std::shared_ptr<const CompiledExperiment> experiment,
                                              const Protocol& setup) {
  return std::make_shared<SsaEngine>(std::move(experiment), setup);
}

}  // namespace propsynth::sim
