#pragma once

#include "propsynth/sim/engine.hpp"

namespace propsynth::support {

/// An engine that makes up its samples, and so has nothing to prepare.
struct ScriptedEngine : sim::Engine {
  using Engine::traits_;

  virtual void serve(const sim::Request& request, const sim::Observer& observer) const = 0;

  [[nodiscard]] std::unique_ptr<sim::Sampler> sampler(const std::vector<sim::View>& views, sim::Accuracy) const final {
    struct Server final : sim::Sampler {
      Server(const ScriptedEngine& owner, std::vector<sim::View> wanted) : engine(owner), views(std::move(wanted)) {}
      void run(const sim::Samples& samples, const sim::Observer& observer) const override {
        engine.serve({samples.purpose, samples.first, samples.count, views}, observer);
      }
      const ScriptedEngine& engine;
      std::vector<sim::View> views;
    };
    return std::make_unique<Server>(*this, views);
  }
};

}  // namespace propsynth::support
