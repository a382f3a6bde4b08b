#include "propsynth/sim/engine.hpp"

namespace propsynth::sim {

model::Trajectories collect(const Engine& engine, const Request& request) {
  model::Trajectories all{.first = request.first, .columns = request.columns.size(), .points = request.times.size()};
  all.values.reserve(request.count * all.columns * all.points);
  engine.run(request, [&](const model::Trajectories& batch) {
    return [&] {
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
