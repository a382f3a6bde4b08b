#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include <tbb/parallel_for.h>

#include "closed_form.hpp"
#include "scripted_engine.hpp"

namespace propsynth::support {

/// Closed-form curves whose two parameters, a and b, are uniform within 5% of 1. Batches run on TBB's threads.
struct ClosedFormPopulation final : ScriptedEngine {
  using Form = std::function<double(double t, double a, double b)>;

  explicit ClosedFormPopulation(std::map<std::string, Form> closed_forms) : forms(std::move(closed_forms)) {}

  static double draw(sim::Purpose purpose, std::uint64_t sample, std::uint64_t which) {
    if (purpose == sim::Purpose::nominal) return 1;
    std::uint64_t bits = (sample * 16 + static_cast<std::uint64_t>(purpose) * 2 + which + 1) * 0x9e3779b97f4a7c15;
    for (int round = 0; round < 2; ++round) bits = (bits ^ (bits >> 31)) * 0xbf58476d1ce4e5b9;
    return 0.95 + 0.1 * std::ldexp(static_cast<double>(bits >> 11), -53);
  }

  void serve(const sim::Request& request, const sim::Observer& observer) const override {
    for (std::uint64_t done = 0; done < request.count; done += 2 * batch_size) {
      sim::Batch batches[2];
      sim::InOrder steps[2];
      tbb::parallel_for(0, 2, [&](int i) {
        const std::uint64_t offset = done + i * batch_size;
        if (offset >= request.count) return;
        for (const sim::View& view : request.views)
          batches[i].push_back(
              simulate(view, request.purpose, request.first + offset, std::min(batch_size, request.count - offset)));
        steps[i] = observer(batches[i]);
      });
      if (!steps[0]() || (steps[1] && !steps[1]())) return;
    }
  }

  /// Steps grow with time, but never past `longest_step`, as a solver's would on an oscillator.
  [[nodiscard]] sim::Path explore(const sim::Exploration& request) const override {
    sim::Path path{.curves = std::vector<std::vector<double>>(request.columns.size())};
    path.step_cost = step_cost;
    const double a = draw(request.purpose, request.sample, 0);
    const double b = draw(request.purpose, request.sample, 1);
    for (double t = 0; path.times.empty() || path.times.back() < request.horizon;) {
      if (t >= fails_at(a)) path.end = sim::Path::End::failure, path.failure = "it blew up";
      if (path.times.size() > request.most_steps) path.end = sim::Path::End::step_limit;
      if (path.end != sim::Path::End::horizon) break;
      path.times.push_back(t);
      for (std::size_t i = 0; i < path.curves.size(); ++i)
        path.curves[i].push_back(forms.at(request.columns[i])(t, a, b));
      t = std::min(request.horizon, t + std::clamp(0.03 * t, 1e-7, longest_step));
    }
    return path;
  }

  [[nodiscard]] model::Trajectories simulate(const sim::View& view, sim::Purpose purpose, std::uint64_t first,
                                             std::size_t samples) const {
    model::Trajectories batch{
        .first = first, .samples = samples, .columns = view.columns.size(), .points = view.times.size()};
    for (std::uint64_t sample = first; sample < first + samples; ++sample) {
      const double a = draw(purpose, sample, 0);
      const double b = draw(purpose, sample, 1);
      const double end = fails_at(a);
      batch.failures.emplace_back(end <= view.times.back() ? "it blew up" : "");
      for (const std::string& column : view.columns) {
        const Form& form = forms.at(column);
        const double scale = purpose == sim::Purpose::certify && sample < misleading_samples ? 2 : 1;
        for (const double t : view.times) batch.values.push_back(t < end ? scale * form(t, a, b) : std::nan(""));
        if (!view.is_whole) continue;
        batch.splines.push_back(
            spline_of([&](double t) { return scale * form(t, a, b); }, std::min(view.times.back(), end)));
      }
    }
    return batch;
  }

  static constexpr std::uint64_t batch_size = 32;
  std::map<std::string, Form> forms;
  double longest_step = HUGE_VAL;
  std::size_t step_cost = 1;
  std::function<double(double a)> fails_at = [](double) { return HUGE_VAL; };
  std::uint64_t misleading_samples = 0;  ///< The first certification samples are twice too high.
};

}  // namespace propsynth::support
