#include "propsynth/sim/engine.hpp"

namespace propsynth::sim {

model::Trajectories collect(const Engine& engine, const Request& request) {
  const View& view = request.views.front();
  model::Trajectories all{.first = request.first, .columns = view.columns.size(), .points = view.times.size()};
  all.values.reserve(request.count * all.columns * all.points);
  engine.run(request, [&](const Batch& views) {
    return [&] {
      const model::Trajectories& batch = views.front();
      all.samples += batch.samples;
      all.redrawn += batch.redrawn;
      all.values.insert(all.values.end(), batch.values.begin(), batch.values.end());
      all.failures.insert(all.failures.end(), batch.failures.begin(), batch.failures.end());
      all.splines.insert(all.splines.end(), batch.splines.begin(), batch.splines.end());
      all.recorded_times.insert(all.recorded_times.end(), batch.recorded_times.begin(), batch.recorded_times.end());
      return true;
    };
  });
  return all;
}

}  // namespace propsynth::sim
