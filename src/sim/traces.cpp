#include "propsynth/sim/traces.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "batches.hpp"
#include "propsynth/error.hpp"
#include "propsynth/model/digits.hpp"
#include "propsynth/model/select.hpp"
#include "random.hpp"

namespace propsynth::sim {
namespace {

using model::Trace;

/// Of the spacing. Files print times to a few digits.
constexpr double spacing_tolerance = 1e-6;
/// Two times that differ by this share are the same one, computed in two ways.
constexpr double time_rounding = 1e-9;

/// The one that all runs share, if there is one.
std::optional<double> even_spacing(const model::Traces& traces) {
  const double spacing = traces.runs[0].times.back() / static_cast<double>(traces.runs[0].times.size() - 1);
  for (const Trace& run : traces.runs) {
    for (std::size_t k = 0; k < run.times.size(); ++k) {
      if (std::abs(run.times[k] / spacing - static_cast<double>(k)) > spacing_tolerance) return std::nullopt;
    }
  }
  return spacing;
}

/// A column that ends in `nan`, as `simulate` writes a sample that fails, is recorded only up to its last number.
std::span<const double> recorded_part(const std::vector<double>& curve) {
  const auto last = std::find_if(curve.rbegin(), curve.rend(), [](double value) { return !std::isnan(value); });
  return {curve.begin(), last.base()};
}

/// A jump may be recorded as two observations at one time, and both are to be seen.
std::vector<double> distinct_times(std::vector<double> times) {
  for (std::size_t k = 1; k < times.size(); ++k) times[k] = std::max(times[k], model::next_instant(times[k - 1]));
  return times;
}

double value_at(const Trace& run, std::size_t column, double time) {
  const std::vector<double>& times = run.times;
  const std::size_t after = std::ranges::upper_bound(times, time * (1 + time_rounding)) - times.begin();
  const double before = run.curves[column][after - 1];
  if (after == times.size() || time * (1 - time_rounding) <= times[after - 1]) return before;
  return std::lerp(before, run.curves[column][after], (time - times[after - 1]) / (times[after] - times[after - 1]));
}

class TraceEngine final : public Engine {
 public:
  TraceEngine(std::shared_ptr<const model::Traces> traces, const std::string& condition, std::uint64_t seed)
      : traces_(std::move(traces)) {
    traits_.kind = EngineTraits::Kind::traces;
    traits_.has_own_time = traces_->model.find("time").has_value();
    EngineTraits::Recorded recorded;
    const bool is_even = even_spacing(*traces_).has_value();
    for (const Trace& run : traces_->runs) {
      if (run.condition != condition) continue;
      runs_.push_back(&run);
      recorded.duration = std::min(recorded.duration, run.times.back());
      for (std::size_t k = 1; k < run.times.size() && !is_even; ++k)
        recorded.uneven_gap = std::max(recorded.uneven_gap, run.times[k] - run.times[k - 1]);
    }
    recorded.samples = runs_.size();
    traits_.recorded = recorded;
    // Files may be in the order of a batch or a day, which must not decide the split.
    order_.resize(runs_.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, {}, [&](std::size_t i) { return (Key() / seed / i).bits(); });
  }

  [[nodiscard]] std::unique_ptr<Sampler> sampler(const std::vector<View>& views, Accuracy /*accuracy*/) const override {
    const Filler fill_all = [this, views](const Samples& samples, Batch& batch) {
      batch.resize(views.size());
      for (std::size_t i = 0; i < batch.size(); ++i) fill(views[i], samples, batch[i]);
    };
    return batch_sampler(views, [fill_all] { return Filler(fill_all); });
  }

  [[nodiscard]] Path explore(const Exploration& exploration) const override {
    const Trace& run = at(Purpose::pilot, exploration.sample);
    Path path{.times = run.times};
    for (const std::size_t column : indices(exploration.columns)) path.curves.push_back(run.curves[column]);
    return path;
  }

  [[nodiscard]] std::string origin(std::uint64_t sample) const override { return at(Purpose::check, sample).origin; }

 private:
  /// A pool may be larger than the runs that are fitted to, and then repeats them.
  [[nodiscard]] const Trace& at(Purpose purpose, std::uint64_t sample) const {
    const std::uint64_t fitted = fitting_share(runs_.size());
    return *runs_.at(purpose == Purpose::check
                         ? sample
                         : order_.at(purpose == Purpose::certify ? fitted + sample : sample % fitted));
  }

  [[nodiscard]] std::vector<std::size_t> indices(std::span<const std::string> columns) const {
    std::vector<std::size_t> result;
    for (const std::string& column : columns) result.push_back(model::observable(traces_->model, column).quantity - 1);
    return result;
  }

  void fill(const View& view, const Samples& samples, model::Trajectories& out) const {
    out.reset(samples.first, samples.count, view.columns.size(), view.times.size());
    out.splines.clear();
    out.recorded_times.clear();
    auto cell = out.values.begin();
    for (std::size_t sample = 0; sample < samples.count; ++sample) {
      const Trace& run = at(samples.purpose, samples.first + sample);
      if (view.is_whole) out.recorded_times.push_back(distinct_times(run.times));
      for (const std::size_t column : indices(view.columns)) {
        const std::vector<double>& curve = run.curves[column];
        if (std::isnan(curve.back())) out.failures[sample] = run.origin + " ends without values";
        cell = std::ranges::transform(view.times, cell, [&](double time) { return value_at(run, column, time); }).out;
        if (view.is_whole)
          out.splines.push_back(model::Spline::holding(out.recorded_times.back(), recorded_part(curve)));
      }
    }
  }

  std::shared_ptr<const model::Traces> traces_;
  std::vector<const Trace*> runs_;
  std::vector<std::size_t> order_;
};

}  // namespace

Arms replay(const std::shared_ptr<const model::Traces>& traces, std::uint64_t seed) {
  Arms arms;
  for (const Trace& run : traces->runs) {
    if (!std::ranges::contains(arms, run.condition, &Arm::condition))
      arms.push_back({run.condition, std::make_shared<TraceEngine>(traces, run.condition, seed)});
  }
  return arms;
}

model::Grid grid_of(const model::Traces& traces, std::optional<double> time) {
  const Trace& shortest = *std::ranges::min_element(traces.runs, {}, [](const Trace& run) { return run.times.back(); });
  const double end = time.value_or(shortest.times.back());
  if (end > shortest.times.back() * (1 + time_rounding))
    throw InputError(fmt::format("{}: it ends at time {:g}, before the horizon of {:g}", shortest.origin,
                                 shortest.times.back(), end));
  const std::optional<double> spacing = even_spacing(traces);
  if (!spacing) return {.time = end};
  const double steps = std::max(1.0, std::floor(end / *spacing + spacing_tolerance));
  return {model::to_digits(steps * *spacing, 12), static_cast<std::size_t>(steps) + 1};
}

}  // namespace propsynth::sim
