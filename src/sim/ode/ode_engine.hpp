#pragma once

#include <deque>
#include <mutex>

#include "sim/model_engine.hpp"

namespace propsynth::sim {

/// Deterministic simulation of a population. The model is compiled once, with its constants as run-time slots.
class OdeEngine final : public ModelEngine {
 public:
  OdeEngine(std::shared_ptr<const CompiledExperiment> experiment, const Protocol& setup);

  [[nodiscard]] std::unique_ptr<Sampler> sampler(const std::vector<View>& views, Accuracy accuracy) const override;

 private:
  const TunedSettings& tuned_for(const RequiredLevels& watched) const;

  mutable std::mutex tuned_mutex_;
  mutable std::deque<TunedSettings> tuned_;
};

}  // namespace propsynth::sim
