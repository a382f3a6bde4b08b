#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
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
  /// Asks also for the whole curves up to the last time. A jump process gives those to a `Tracker` instead.
  bool is_whole = false;
};

enum class Accuracy : std::uint8_t {
  single,  ///< For one run, where time hardly matters.
  rough,   ///< Tuned on pilot samples, and good enough to fit bounds to.
  usual,   ///< Tuned on pilot samples, and good enough for verdicts.
  strict,  ///< All that the engine has, whatever that costs.
  search,  ///< Rows run side by side, with the engine's own spreads and no tuning. A hard sample fails.
  nearby,  ///< Rows run side by side, with the spreads and the usual tolerances of the engine's own values.
};

constexpr bool packs_rows(Accuracy accuracy) { return accuracy == Accuracy::search || accuracy == Accuracy::nearby; }

constexpr Accuracy accuracy_for(Purpose purpose) {
  if (purpose == Purpose::nominal) return Accuracy::single;
  return purpose == Purpose::pilot || purpose == Purpose::fit ? Accuracy::rough : Accuracy::usual;
}

/// Consecutive runs. Without rows, run n is sample n. With rows, it is sample `n % per_row` of row `n / per_row`, so
/// that every row gets the same draws.
struct Samples {
  Purpose purpose = Purpose::nominal;
  std::uint64_t first = 0;
  std::uint64_t count = 1;
  std::span<const double> rows;  ///< One after another, each with a value for each of `Protocol::unknowns`.
  std::uint64_t per_row = 0;     ///< 0 if there are no rows.

  [[nodiscard]] Samples part(std::uint64_t start, std::uint64_t size) const {
    return {purpose, start, size, rows, per_row};
  }
  /// The sample of the nth of these runs.
  [[nodiscard]] std::uint64_t number(std::uint64_t nth) const {
    return per_row == 0 ? first + nth : (first + nth) % per_row;
  }
};

/// For a single run of an engine.
struct Request {
  Purpose purpose = Purpose::check;
  std::uint64_t first = 0;
  std::uint64_t count = 1;
  std::vector<View> views;  ///< One or more, all served by one integration.
};

/// Consecutive samples, once for each view.
using Batch = std::vector<model::Trajectories>;

/// The part of an observer's work that must happen in sample order. Returns false to stop the run.
using InOrder = std::function<bool()>;

/// Sees each batch of a run once, on any thread and alongside other batches. What it returns is then called one batch
/// at a time, in sample order, while the batch is still alive. Batches depend on neither the threads nor the processor.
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
  Accuracy accuracy = Accuracy::usual;
};

struct Observation {
  double time = 0;
  std::span<const double> values;
};

/// Follows the samples of a jump process one jump at a time, on one thread.
class Tracker {
 public:
  struct End {
    std::string failure;
    bool redrawn = false;
  };

  virtual ~Tracker() = default;
  /// Of the first of the samples. Stops when `see` returns false.
  virtual End follow(const Samples& samples, const std::function<bool(const Observation&)>& see) = 0;
};

/// An engine that is ready for some views, so that it can run again and again with nothing to compile or tune.
/// Safe to use from several threads at once.
class Sampler {
 public:
  virtual ~Sampler() = default;

  /// On the threads of the current TBB arena. Rows need an accuracy that `packs_rows`.
  virtual void run(const Samples& samples, const Observer& observer) const = 0;
};

/// What an engine's samples are like.
struct EngineTraits {
  enum class Kind : std::uint8_t { ode, ssa, traces };

  struct Recorded {
    std::uint64_t samples = 0;
    double duration = std::numeric_limits<double>::infinity();  ///< Of the shortest.
    double uneven_gap = 0;  ///< The longest time between two observations, unless they are evenly spaced.

    /// Windows that add up to the duration may pass it by rounding.
    [[nodiscard]] bool reaches(double time) const { return time <= duration * (1 + 1e-9); }
  };

  Kind kind = Kind::ode;
  double negligible = 0;      ///< A quantity that stays below this is as good as zero, and is not followed accurately.
  bool is_timed = false;      ///< The model reads the time or a clock, or has delayed events.
  bool has_own_time = false;  ///< Some quantity has the id `time`.
  std::vector<std::string> varied;             ///< The ids whose values are drawn for each sample, in order.
  std::vector<std::string> varied_parameters;  ///< The constants among them.
  std::vector<std::string> may_vary;           ///< Those that are drawn for some row, since a value of 0 is not varied.
  bool is_model = false;                       ///< It simulates one, and so has constants to vary.
  std::size_t unknowns = 0;                    ///< How many values a row has.
  std::optional<double> molecules;             ///< For `ssa`: in one unit of amount.
  std::optional<Recorded> recorded;            ///< For `traces`.

  [[nodiscard]] bool may_be_noisy() const { return kind != Kind::ode; }
  [[nodiscard]] bool is_one_curve() const { return kind == Kind::ode && varied.empty(); }
};

/// A source of trajectories, which must outlive its samplers and trackers. Safe to use from several threads at once.
class Engine {
 public:
  virtual ~Engine() = default;

  [[nodiscard]] const EngineTraits& traits() const { return traits_; }

  /// For one or more views, all served by one integration.
  [[nodiscard]] virtual std::unique_ptr<Sampler> sampler(const std::vector<View>& views, Accuracy accuracy) const = 0;
  [[nodiscard]] virtual Path explore(const Exploration& exploration) const = 0;

  /// By sample, the value that each of the ids was given, before any run to rest or rounding to molecules.
  [[nodiscard]] virtual std::vector<double> draws(const Samples& /*samples*/,
                                                  std::span<const std::string> /*ids*/) const {
    return {};
  }

  /// The engine for one row, which varies and tunes as one for a model with those values would. It shares the compiled
  /// model, unless a state starts on the other side of zero or a fast reaction's stoichiometry could differ.
  /// Like `set_up`, it adds to the model's expression graph, so two threads must not call it at once. Samplers never
  /// read that graph.
  [[nodiscard]] virtual std::shared_ptr<const Engine> with_row(std::span<const double> /*row*/) const {
    throw std::logic_error("this engine has no unknowns");
  }
  /// The same model, with the constants of its rate laws spread by at least this share. It is made as `with_row` is.
  [[nodiscard]] virtual std::shared_ptr<const Engine> with_varied_constants(double /*spread*/) const {
    throw std::logic_error("this engine has no constants");
  }
  /// The same model with some more values set, as by a condition. It is made as `with_row` is.
  [[nodiscard]] virtual std::shared_ptr<const Engine> under(const std::map<std::string, double>& /*values*/) const {
    throw std::logic_error("this engine has no values to set");
  }

  [[nodiscard]] virtual std::unique_ptr<Tracker> tracker(const Tracking& /*tracking*/) const {
    throw std::logic_error("only a jump process can be tracked");
  }
  /// Where a recorded sample of a check came from.
  [[nodiscard]] virtual std::string origin(std::uint64_t /*sample*/) const { return ""; }

  /// With the accuracy that suits the purpose.
  void run(const Request& request, const Observer& observer) const {
    if (request.count == 0 || request.views.empty()) return;
    sampler(request.views, accuracy_for(request.purpose))
        ->run({request.purpose, request.first, request.count}, observer);
  }

 protected:
  EngineTraits traits_;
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
