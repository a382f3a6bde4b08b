#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "propsynth/model/trajectories.hpp"

namespace propsynth::sim {

/// Each purpose has its own independent draws. `nominal` is the unperturbed model; `simulate` shows `check`'s draws.
enum class Purpose : std::uint8_t { nominal, pilot, fit, certify, check };

/// Some quantities at some times.
struct View {
  std::vector<double> times;         ///< Increasing, from 0 or later; need not be evenly spaced.
  std::vector<std::string> columns;  ///< Names that `model::observable` takes.
  /// By column, the smallest level that it has to be accurate near. At 0, it needs its digits however far it falls.
  std::map<std::string, double> finest_levels;
  /// Asks also for the whole curves up to the last time. A jump process has a `Tracker` instead.
  bool is_whole = false;
};

struct Request {
  Purpose purpose = Purpose::check;
  std::uint64_t first = 0;
  std::uint64_t count = 1;
  std::vector<View> views;  ///< One or more, all served by one integration.
  bool is_strict = false;   ///< Asks for all the accuracy that the engine has, whatever that costs.
};

/// Consecutive samples, once for each view.
using Batch = std::vector<model::Trajectories>;

/// The part of an observer's work that must happen in sample order. Returns false to stop the run.
using InOrder = std::function<bool()>;

/// Sees each batch of a run once, on any thread and alongside other batches. What it returns is then called one batch
/// at a time, in sample order, while the batch is still alive. Batches never depend on the number of threads.
using Observer = std::function<InOrder(const Batch&)>;

struct Exploration {
  Purpose purpose = Purpose::nominal;
  std::uint64_t sample = 0;
  double horizon = 1;
  std::size_t most_steps = 10'000;
  std::vector<std::string> columns;
};

/// One sample, observed wherever the engine itself had to look, so that no time scale is missed or aliased.
struct Path {
  enum class End { horizon, step_limit, failure };
  std::vector<double> times;                ///< Never decreasing; a jump has two observations at one time.
  std::vector<std::vector<double>> curves;  ///< By column.
  End end = End::horizon;
  std::string failure;
  std::size_t step_cost = 1;  ///< In instructions, so that it is the same on every machine.

  /// Something that the model does by the clock: a condition on time changes, or a delayed event falls due.
  struct Action {
    double time = 0;
    bool is_fixed = false;      ///< Its time is set in the model, so it does not recur.
    std::vector<bool> reaches;  ///< By column: whether it can have an effect there.
  };
  std::vector<Action> actions;  ///< In order, and with the fixed ones for which the steps did not suffice.
};

/// Some quantities, at the start and after every jump.
struct Tracking {
  std::vector<std::string> columns;
  double until = 0;
};

struct Observation {
  double time = 0;
  std::span<const double> values;
};

/// Follows samples one observation at a time, on one thread.
class Tracker {
 public:
  struct End {
    std::string failure;
    bool redrawn = false;
  };

  virtual ~Tracker() = default;
  /// Stops when `see` returns false.
  virtual End follow(Purpose purpose, std::uint64_t sample, const std::function<bool(const Observation&)>& see) = 0;
};

/// Runs samples with other nominal values, on one thread, and fast rather than exactly.
class Trials {
 public:
  virtual ~Trials() = default;
  /// `values` has one for each of `Protocol::unknowns` and each candidate in turn. Every candidate gets the same
  /// samples, and sample s of candidate c is sample `c * samples + s` of the result.
  virtual const Batch& run(std::span<const double> values, Purpose purpose, std::size_t samples) = 0;
};

/// What a source's samples are like.
struct EngineTraits {
  double negligible = 0;  ///< A quantity that stays below this is as good as zero, and is not followed accurately.
  bool is_one_curve = false;
  bool may_be_noisy = false;
  bool is_timed = false;                       ///< The model reads the time or a clock, or has delayed events.
  std::vector<std::string> varied_parameters;  ///< The ids of the constants whose values differ between samples.

  std::optional<double> molecules;  ///< In one unit of amount, if they are counted.

  // Of recorded samples.
  std::optional<std::uint64_t> samples;                       ///< How many there are.
  double duration = std::numeric_limits<double>::infinity();  ///< Of the shortest.
  double uneven_gap = 0;  ///< The longest time between two observations, unless they are evenly spaced.
};

/// A source of trajectories. Safe to use from several threads at once.
class Engine {
 public:
  virtual ~Engine() = default;

  /// Simulates the samples on the threads of the current TBB arena.
  virtual void run(const Request& request, const Observer& observer) const = 0;

  [[nodiscard]] virtual Path explore(const Exploration& exploration) const = 0;

  [[nodiscard]] virtual EngineTraits traits() const { return {}; }

  /// Null unless samples are a jump process.
  [[nodiscard]] virtual std::unique_ptr<Tracker> tracker(const Tracking& /*tracking*/) const { return nullptr; }
  /// Null unless the engine solves differential equations.
  [[nodiscard]] virtual std::unique_ptr<Trials> trials(const std::vector<View>& /*views*/) const { return nullptr; }
  /// Where a recorded sample of a check came from.
  [[nodiscard]] virtual std::string origin(std::uint64_t /*sample*/) const { return ""; }
};

/// One arm of an experiment.
struct Arm {
  std::string condition;  ///< Empty if the experiment has no conditions.
  std::shared_ptr<const Engine> engine;
};
using Arms = std::vector<Arm>;

/// All of a run's samples in one piece, in its first view.
model::Trajectories collect(const Engine& engine, const Request& request);

}  // namespace propsynth::sim
