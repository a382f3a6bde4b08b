#pragma once

#include <array>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "crossings.hpp"
#include "history.hpp"
#include "sim/ode/tuning/small_values.hpp"
#include "sim/population/population.hpp"

namespace propsynth::sim {

/// How to integrate.
struct SolverSettings {
  const Stepper* stepper = nullptr;
  double rtol = 0;
  std::vector<double> atol;  ///< By state.
  double first_step = 0;
  std::size_t most_steps = 0;
  /// The longest step, as a fraction of the time passed.
  double stride = std::numeric_limits<double>::infinity();
  /// Whether a sample may lower `atol` for its small states that grow; see small_values.hpp.
  bool follows_growth = true;

  [[nodiscard]] bool has_tolerances_of(const SolverSettings& other) const {
    return rtol == other.rtol && atol == other.atol;
  }
};

/// Follows samples as they are integrated.
class Watcher {
 public:
  virtual ~Watcher() = default;
  /// New samples have started.
  virtual void prepare() = 0;
  /// A lane is at rest at `slot::time`: at the start, after a discontinuity, or at the end.
  virtual void instant(std::size_t lane) = 0;
  /// The lanes' steps hold from `slot::time` until just before `until`.
  virtual void interval(Lanes stepped, const expr::Pack& until) = 0;
};

struct SampleResult {
  enum class End { horizon, step_limit, stalled, invalid };
  End end = End::horizon;
  std::string failure;
  std::size_t steps = 0;
  double first_step = 0;  ///< The length of the first that was accepted.
  bool redrawn = false;
  Lowered lowered;  ///< The tolerances that it needed in place of the settings'.
};

/// Integrates one sample per lane. Each has its own time, step and events, so none is affected by another.
class Integrator {
 public:
  Integrator(const CompiledModel& compiled, const Population& population, const SolverSettings& settings);
  Integrator(const Integrator&) = delete;
  Integrator& operator=(const Integrator&) = delete;

  /// For at most one sample a lane. The results last until the next run. Samples may be run more than once, and
  /// `rewind` is called before each time but the first.
  std::span<SampleResult> run(const Samples& samples, double horizon, Watcher& watcher,
                              const std::function<void()>& rewind);

  expr::Memory& memory() { return memory_; }

 private:
  struct Control {
    double step = 0;
    int rejections = 0;  ///< In a row.
    int stalls = 0;      ///< Steps in a row that were too short to change the time.
    int bounces = 0;     ///< Switches that flipped back at once.
    double skipped_to = -1;
  };

  void integrate(const Samples& samples);
  void watch_small_values(Lanes stepped, Lanes crossed, const expr::Pack& until);
  void begin(const Samples& samples);
  bool solve_initial_values(std::size_t lane);
  expr::Pack propose();
  double longest_delayed_step(std::size_t lane);
  void hold_at_zero();
  bool accept(std::size_t lane);
  void get_unstuck(std::size_t lane);
  void move(expr::Frame& frame, Lanes moving);
  void arrive(std::size_t lane, double time, bool crossed);
  void settle(std::size_t lane, bool arrived);
  void fail(std::size_t lane, SampleResult::End end, const std::string& cause);
  std::string why_stalled(std::size_t lane);
  Equations::Lane& equations();
  double& time(std::size_t lane) { return memory_[slot::time][lane]; }

  const CompiledModel& compiled_;
  const System& system_;
  const Population& population_;
  const SolverSettings& settings_;
  expr::Memory memory_;
  expr::Frame start_;
  expr::Frame advance_;
  expr::Frame land_;
  expr::Frame lags_;
  std::unique_ptr<Step> step_;
  CrossingFinder crossings_;
  Events events_;
  History history_;
  SmallValues small_values_;
  std::optional<Equations::Lane> equations_;
  std::optional<expr::Frame> floors_;

  double horizon_ = 0;
  Watcher* watcher_ = nullptr;
  Lanes active_ = 0;
  Lanes sliding_ = 0;
  std::array<Control, most_lanes> controls_;
  std::array<SampleResult, most_lanes> outcomes_;
};

}  // namespace propsynth::sim
