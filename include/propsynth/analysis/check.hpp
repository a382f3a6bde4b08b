#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "propsynth/model/trajectories.hpp"
#include "propsynth/properties/document.hpp"
#include "propsynth/sim/engine.hpp"
#include "propsynth/smc/ensemble.hpp"

namespace propsynth::analysis {

struct CheckOptions {
  std::optional<double> time;            ///< Replaces the setup's and every property's own.
  std::optional<std::size_t> points;     ///< Likewise.
  std::optional<std::uint64_t> samples;  ///< Decide once, on exactly this many.
};

struct Result {
  std::string id;
  std::string formula;
  model::Grid grid;
  properties::Evidence evidence;
};

struct Check {
  properties::ModelReference model;
  properties::Setup setup;  ///< As used, so it has a time.
  bool horizon_chosen = false;
  std::vector<Result> results;
  smc::Census census;
  std::vector<std::string> warnings;

  [[nodiscard]] std::size_t count(properties::Verdict verdict) const;
  [[nodiscard]] bool all_hold() const { return count(properties::Verdict::holds) == results.size(); }
};

/// Tests every property on one shared ensemble. Where nothing gives a horizon, one is chosen from the dynamics.
/// Throws InputError if there are no properties.
Check check(const sim::Engine& engine, const properties::Document& document, const CheckOptions& options = {});

}  // namespace propsynth::analysis
