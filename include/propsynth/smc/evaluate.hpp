// Claims and measurements on each sample of each row of parameter values. Every test and search is a client of this.
#pragma once

#include <mutex>

#include "propsynth/smc/claim.hpp"

namespace propsynth::smc {

/// What became of the samples of a run.
struct SampleCounts {
  std::uint64_t samples = 0;
  std::uint64_t failed = 0;
  std::uint64_t redrawn = 0;
  std::uint64_t first_failed = 0;  ///< A sample's number, if any failed.
  std::string first_failure;

  void add(const model::Trajectories& batch);
  void merge(const SampleCounts& later);
};

/// Some values for each sample.
template <class Value>
class BySample {
 public:
  BySample() = default;
  BySample(std::size_t width, std::vector<Value> values) : width_(width), values_(std::move(values)) {}
  BySample(std::size_t samples, std::size_t width, Value value) : width_(width), values_(samples * width, value) {}

  std::span<Value> operator[](std::size_t sample) { return std::span(values_).subspan(sample * width_, width_); }
  std::span<const Value> operator[](std::size_t sample) const {
    return std::span(values_).subspan(sample * width_, width_);
  }

  void append(const BySample& later) {
    width_ = later.width_;
    values_.append_range(later.values_);
  }

 private:
  std::size_t width_ = 0;
  std::vector<Value> values_;
};

/// The results of consecutive runs, counted from the first of them.
struct Evaluations {
  SampleCounts counts;
  std::vector<std::string> failures;  ///< Why and when a sample failed to integrate; empty if it did not.
  /// By claim: 1 or 0. A sample that fails before a formula's windows end does not satisfy it.
  BySample<std::uint8_t> satisfied;
  /// By claim, as in `logic::robustness`. It is minus infinity for such a sample, and NaN where it was not asked for or
  /// a sample has too many jumps to be kept.
  BySample<double> robustness;
  BySample<double> measurements;  ///< NaN if it does not exist, or a sample fails too soon.
  BySample<double> draws;         ///< By `Query::drawn`.

  void append(const Evaluations& later);
};

struct Query {
  std::vector<Claim> claims;  ///< Their tests are not used.
  std::vector<Measurement> measurements;
  sim::Accuracy accuracy = sim::Accuracy::usual;
  std::vector<std::string> drawn;  ///< The ids whose draws are wanted, such as `sim::EngineTraits::varied`.
  sim::Arms arms;                  ///< Those of the conditions that measurements name, or more.
};

/// How many of the first samples a witness is sure to see.
inline constexpr std::uint64_t first_witnessed = 5;

/// Sees a sample of a claim that is still open, on any thread. `failure` is empty unless the sample failed to
/// integrate as far as the formula looks. The signal is null if it was too long to keep. Of a jump process's whole
/// curves, it sees only the first samples and the first that fails.
using Witness = std::function<void(std::size_t claim, std::uint64_t sample, bool satisfied, const logic::Signal* signal,
                                   std::string_view failure)>;

/// What a client does with evaluations as they come.
struct Receiver {
  /// Called in order, on one thread at a time. Returns false to stop.
  std::function<bool(const Evaluations&)> receive;
  /// Optional, and called on any thread. A claim that is no longer open may be left unevaluated.
  std::function<bool(std::size_t claim)> is_open;
  Witness witness;  ///< Optional, and only without rows.
};

class JumpReader;
class OtherArms;
class OtherValues;

/// One integration of a sample serves all claims and measurements, and no row compiles the model again. Results depend
/// on neither the number of threads nor which other rows there are. Recorded samples are read at their own times.
class Evaluator {
 public:
  /// The engine must outlive it. The query needs a claim or a measurement. Throws InputError for one that this
  /// engine cannot give, or that names a condition which the query lacks.
  Evaluator(const sim::Engine& engine, Query query);
  ~Evaluator();

  /// On the threads of the current TBB arena. If the accuracy `packs_rows`, they run side by side under the same
  /// tolerances, and several threads may call at once. With any other, each row is tuned as a model with its values
  /// would be, and all samples of one that cannot be analysed fail.
  void evaluate(const sim::Samples& samples, const Receiver& receiver) const;

  /// All in one piece.
  [[nodiscard]] Evaluations evaluate(const sim::Samples& samples) const;

 private:
  void evaluate_by_row(const sim::Samples& samples, const Receiver& receiver) const;
  void evaluate_in_rounds(const sim::Samples& samples, const Receiver& receiver) const;
  [[nodiscard]] Evaluations blank(const sim::Samples& samples) const;
  void read(const sim::Batch& batch, const OtherValues& others, const Receiver& receiver, Evaluations& out,
            std::size_t offset) const;
  [[nodiscard]] const sim::Sampler& sampler() const;

  const sim::Engine& engine_;
  Query query_;
  std::unique_ptr<OtherArms> others_;  ///< Null unless a measurement names a condition.
  Views views_;
  /// Each claim and measurement that is read from batches, with its view. The others are left to `jumps_`.
  std::vector<std::pair<std::size_t, std::size_t>> claim_views_;
  struct MeasurementView {
    std::size_t measurement;
    std::size_t view;
    logic::Formula formula;
  };
  std::vector<MeasurementView> measurement_views_;
  std::unique_ptr<JumpReader> jumps_;
  mutable std::mutex sampler_mutex_;
  mutable std::unique_ptr<sim::Sampler> sampler_;  ///< Made when first needed, which rows with tuning never do.
};

}  // namespace propsynth::smc
