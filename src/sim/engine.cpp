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
      return true;
    };
  });
  return all;
}

}  // namespace propsynth::sim
