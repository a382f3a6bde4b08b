#include "propsynth/sim/cancellable.hpp"

#include "propsynth/error.hpp"

namespace propsynth::sim {
namespace {

void require_running(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Cancelled();
}

struct CancellableSampler final : Sampler {
  CancellableSampler(std::unique_ptr<Sampler> wrapped, std::stop_token token)
      : inner(std::move(wrapped)), stop(std::move(token)) {}

  void run(const Samples& samples, const Observer& observer) const override {
    inner->run(samples, [&](const Batch& batch) {
      require_running(stop);
      return observer(batch);
    });
  }

  std::unique_ptr<Sampler> inner;
  std::stop_token stop;
};

struct CancellableTracker final : Tracker {
  CancellableTracker(std::unique_ptr<Tracker> wrapped, std::stop_token token)
      : inner(std::move(wrapped)), stop(std::move(token)) {}

  End follow(const Samples& samples, const std::function<bool(const Observation&)>& see) override {
    require_running(stop);
    return inner->follow(samples, see);
  }

  std::unique_ptr<Tracker> inner;
  std::stop_token stop;
};

class CancellableEngine final : public Engine {
 public:
  CancellableEngine(std::shared_ptr<const Engine> inner, std::stop_token stop)
      : inner_(std::move(inner)), stop_(std::move(stop)) {
    traits_ = inner_->traits();
  }

  [[nodiscard]] std::unique_ptr<Sampler> sampler(const std::vector<View>& views, Accuracy accuracy) const override {
    require_running(stop_);
    return std::make_unique<CancellableSampler>(inner_->sampler(views, accuracy), stop_);
  }
  [[nodiscard]] Path explore(const Exploration& exploration) const override {
    require_running(stop_);
    return inner_->explore(exploration);
  }
  [[nodiscard]] std::shared_ptr<const Engine> with_row(std::span<const double> row) const override {
    return std::make_shared<CancellableEngine>(inner_->with_row(row), stop_);
  }
  [[nodiscard]] std::unique_ptr<Tracker> tracker(const Tracking& tracking) const override {
    return std::make_unique<CancellableTracker>(inner_->tracker(tracking), stop_);
  }
  [[nodiscard]] std::vector<double> draws(const Samples& samples, std::span<const std::string> ids) const override {
    return inner_->draws(samples, ids);
  }
  [[nodiscard]] std::string origin(std::uint64_t sample) const override { return inner_->origin(sample); }

 private:
  std::shared_ptr<const Engine> inner_;
  std::stop_token stop_;
};

}  // namespace

Arms cancellable(Arms arms, const std::stop_token& stop) {
  for (Arm& arm : arms) {
    if (stop.stop_possible()) arm.engine = std::make_shared<CancellableEngine>(arm.engine, stop);
  }
  return arms;
}

}  // namespace propsynth::sim
