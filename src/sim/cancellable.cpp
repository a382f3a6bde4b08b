#include "propsynth/sim/cancellable.hpp"

#include "propsynth/error.hpp"

namespace propsynth::sim {
namespace {

void require_running(const StopTest& stop) {
  if (stop()) throw Cancelled();
}

struct CancellableSampler final : Sampler {
  CancellableSampler(std::unique_ptr<Sampler> wrapped, StopTest test)
      : inner(std::move(wrapped)), stop(std::move(test)) {}

  void run(const Samples& samples, const Observer& observer) const override {
    inner->run(samples, [&](const Batch& batch) {
      require_running(stop);
      return observer(batch);
    });
  }

  std::unique_ptr<Sampler> inner;
  StopTest stop;
};

struct CancellableTracker final : Tracker {
  CancellableTracker(std::unique_ptr<Tracker> wrapped, StopTest test)
      : inner(std::move(wrapped)), stop(std::move(test)) {}

  End follow(const Samples& samples, const std::function<bool(const Observation&)>& see) override {
    // One sample can take minutes.
    constexpr std::uint64_t jumps_between_tests = 4096;
    std::uint64_t jumps = 0;
    return inner->follow(samples, [&](const Observation& next) {
      if (jumps++ % jumps_between_tests == 0) require_running(stop);
      return see(next);
    });
  }

  std::unique_ptr<Tracker> inner;
  StopTest stop;
};

class CancellableEngine final : public Engine {
 public:
  CancellableEngine(std::shared_ptr<const Engine> inner, StopTest stop)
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
  [[nodiscard]] std::shared_ptr<const Engine> with_varied_constants(double spread) const override {
    return std::make_shared<CancellableEngine>(inner_->with_varied_constants(spread), stop_);
  }
  [[nodiscard]] std::shared_ptr<const Engine> under(const std::map<std::string, double>& values) const override {
    return std::make_shared<CancellableEngine>(inner_->under(values), stop_);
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
  StopTest stop_;
};

}  // namespace

Arms cancellable(Arms arms, const StopTest& stop) {
  for (Arm& arm : arms) {
    arm.engine = std::make_shared<CancellableEngine>(arm.engine, stop);
  }
  return arms;
}

Arms cancellable(Arms arms, const std::stop_token& stop) {
  if (!stop.stop_possible()) return arms;
  return cancellable(std::move(arms), StopTest([stop] { return stop.stop_requested(); }));
}

}  // namespace propsynth::sim
