#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "closed_form.hpp"
#include "scripted_engine.hpp"

namespace propsynth::support {

/// Serves closed-form curves, in batches and on one thread.
struct FakeEngine final : ScriptedEngine {
  using Curve = std::function<double(std::uint64_t sample, const std::string& column, double time)>;

  explicit FakeEngine(Curve closed_form) : curve(std::move(closed_form)) {}

  void serve(const sim::Request& request, const sim::Observer& observer) const override {
    requests.push_back(request);
    double horizon = 0;
    for (const sim::View& view : request.views) horizon = std::max(horizon, view.times.back());
    for (std::uint64_t done = 0; done < request.count; done += batch_size) {
      const auto samples = std::min<std::uint64_t>(batch_size, request.count - done);
      sim::Batch batch;
      for (const sim::View& view : request.views)
        batch.push_back(simulate(view, horizon, request.first + done, samples));
      if (!observer(batch)()) return;
    }
  }

  [[nodiscard]] sim::Path explore(const sim::Exploration& exploration) const override {
    sim::Path path{.times = {0}};
    for (int k = 1500; k >= 0; --k) path.times.push_back(exploration.horizon * std::pow(0.97, k));
    for (const std::string& column : exploration.columns) {
      std::vector<double>& values = path.curves.emplace_back();
      for (const double time : path.times) values.push_back(curve(exploration.sample, column, time));
    }
    return path;
  }

  Curve curve;
  std::function<double(std::uint64_t sample)> fails_at = [](auto) { return std::numeric_limits<double>::infinity(); };
  std::size_t batch_size = 32;
  mutable std::vector<sim::Request> requests;

 private:
  [[nodiscard]] model::Trajectories simulate(const sim::View& view, double horizon, std::uint64_t first,
                                             std::size_t samples) const {
    model::Trajectories batch{
        .first = first, .samples = samples, .columns = view.columns.size(), .points = view.times.size()};
    for (std::uint64_t sample = first; sample < first + samples; ++sample) {
      batch.failures.emplace_back(fails_at(sample) <= horizon ? "it blew up" : "");
      for (const std::string& column : view.columns) {
        for (const double time : view.times) {
          batch.values.push_back(time < fails_at(sample) ? curve(sample, column, time) : std::nan(""));
        }
        if (!view.is_whole) continue;
        batch.splines.push_back(spline_of([&](double time) { return curve(sample, column, time); },
                                          std::min(view.times.back(), fails_at(sample))));
      }
    }
    return batch;
  }
};

}  // namespace propsynth::support
