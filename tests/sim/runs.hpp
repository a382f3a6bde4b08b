#pragma once

#include <gmock/gmock.h>

#include <cmath>

#include "propsynth/error.hpp"
#include "sim/ode/ode_engine.hpp"
#include "support/sbml_text.hpp"

namespace propsynth::sim {

using support::Sbml;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

inline OdeEngine engine_for(const model::Model& model, const Protocol& setup, expr::Backend backend = {}) {
  return {std::make_shared<CompiledExperiment>(model, std::span(&setup, 1), backend), setup};
}

/// One sample of each row, as a search runs it.
inline model::Trajectories searched_rows(const Engine& engine, const View& view, const std::vector<double>& rows) {
  model::Trajectories all{.columns = view.columns.size(), .points = view.times.size()};
  engine.sampler({view}, Accuracy::search)->run({Purpose::fit, 0, rows.size(), rows, 1}, [&](const Batch& batch) {
    return [&] {
      all.values.append_range(batch[0].values);
      return true;
    };
  });
  return all;
}

inline model::Trajectories nominal(const Sbml& sbml, const std::vector<std::string>& columns,
                                   const std::vector<double>& times, const Protocol& setup = {}) {
  return collect(engine_for(sbml.read(), setup), {.purpose = Purpose::nominal, .views = {{times, columns}}});
}

inline double at(const Sbml& sbml, const std::string& column, double time, const Protocol& setup = {}) {
  const model::Trajectories run = nominal(sbml, {column}, {time}, setup);
  EXPECT_EQ(run.failures[0], "");
  return run.values[0];
}

inline model::Trajectories samples(const Sbml& sbml, std::uint64_t count, const std::vector<std::string>& columns,
                                   const std::vector<double>& times, const Protocol& setup = {}) {
  return collect(engine_for(sbml.read(), setup), {.count = count, .views = {{times, columns}}});
}

/// Robertson's kinetics, the classic stiff problem.
inline Sbml robertson() {
  return Sbml()
      .species("A", 1)
      .species("B", 0)
      .species("C", 0)
      .reaction({{"A", 1}}, {{"B", 1}}, "0.04 * A")
      .reaction({{"B", 1}}, {{"C", 1}}, "3e7 * B^2")
      .reaction({{"B", 1}}, {{"A", 1}}, "1e4 * B * C");
}

}  // namespace propsynth::sim
